# A program of its own, so that ThreadSanitizer's build needs no other test.
find_package(Threads REQUIRED)
costate_add_test(test_threads
    SOURCES lending_test.cpp post_test.cpp threads_test.cpp
    LIBRARIES Threads::Threads)
