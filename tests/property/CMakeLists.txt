# A program of its own, since heap.cpp replaces the global operator new.
costate_add_test(property_test
    SOURCES crowd_test.cpp groups_test.cpp programs_test.cpp shortcuts_test.cpp
        heap.cpp states.cpp world.cpp)
# To fail the allocations of an arena.
target_include_directories(property_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
