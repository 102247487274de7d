# A program of its own, since heap.cpp replaces the global operator new.
costate_add_test(test_random_programs COST 4
    UNITY crowd_test.cpp groups_test.cpp holds_test.cpp programs_test.cpp transitions_test.cpp
    SOURCES heap.cpp states.cpp world.cpp)
# To fail the allocations of an arena.
target_include_directories(test_random_programs PRIVATE ${PROJECT_SOURCE_DIR}/src)
