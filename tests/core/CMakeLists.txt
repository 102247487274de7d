add_library(costate_scene STATIC scene.cpp)
target_link_libraries(costate_scene PUBLIC costate::costate)
target_compile_options(costate_scene PRIVATE -UNDEBUG)
costate_warnings(costate_scene)

costate_add_test(test_core RULES
    SOURCES
        chains_test.cpp
        combinators_test.cpp
        crowds_test.cpp
        events_test.cpp
        faults_test.cpp
        invariants_test.cpp
        machines_test.cpp
        moves_test.cpp
        pitfalls_test.cpp
        resumables_test.cpp
        shortcuts_test.cpp
        states_test.cpp
        time_test.cpp
        waits_test.cpp
    LIBRARIES costate_scene)
# To look at the tables of polls, and to break the invariants of a machine.
target_include_directories(test_core PRIVATE ${PROJECT_SOURCE_DIR}/src)

# A program of its own, so that little freed memory is there to soften its cap on memory.
costate_add_test(test_runaways RULES SOURCES runaways_test.cpp LIBRARIES costate_scene)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    target_compile_definitions(test_runaways PRIVATE RUNAWAYS_EMULATED)
endif()

costate_add_test(test_guards_and_groups RULES
    SOURCES fast_forward_test.cpp guards_test.cpp time_group_test.cpp
    LIBRARIES costate_scene)

costate_add_test(test_edges RULES
    SOURCES combos_test.cpp jitter_test.cpp suspension_test.cpp tweens_test.cpp
    LIBRARIES costate_scene)

# How frames are laid out and destroyed is up to the compiler and its optimiser.
costate_add_test(test_frames SOURCES alignment_test.cpp compilers_test.cpp every_header.cpp
    LIBRARIES costate_scene)

costate_add_test(test_memory SOURCES frame_layout_test.cpp memory_test.cpp LIBRARIES costate_scene)
target_include_directories(test_memory PRIVATE ${PROJECT_SOURCE_DIR}/src)
