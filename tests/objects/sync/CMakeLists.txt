costate_add_test(test_sync
    UNITY
        mailbox_test.cpp
        post_test.cpp
        property_test.cpp
        semaphore_test.cpp
        storage_test.cpp
    SOURCES programs_test.cpp
    LIBRARIES costate_scene)
# To fail the allocations of an arena.
target_include_directories(test_sync PRIVATE ${PROJECT_SOURCE_DIR}/src)
