costate_add_test(test_core COST 3
    UNITY
        chains_test.cpp
        crowds_test.cpp
        dangling_test.cpp
        fast_forward_test.cpp
        faults_test.cpp
        fixed_step_test.cpp
        flush_test.cpp
        guards_test.cpp
        machines_test.cpp
        moves_test.cpp
        states_test.cpp
        time_test.cpp
        transitions_test.cpp
    SOURCES invariants_test.cpp
    LIBRARIES costate_scene)
# To look at the tables of polls, and to break the invariants of a machine.
target_include_directories(test_core PRIVATE ${PROJECT_SOURCE_DIR}/src)

# A program of its own, so that little freed memory is there to soften its cap on memory.
costate_add_test(test_runaways COST 5 SOURCES runaways_test.cpp LIBRARIES costate_scene)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    target_compile_definitions(test_runaways PRIVATE RUNAWAYS_EMULATED)
endif()
