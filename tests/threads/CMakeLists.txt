# A program of its own, so that ThreadSanitizer's build needs no other test.
costate_add_test(test_threads
    UNITY heap_check_test.cpp lending_test.cpp post_test.cpp threads_test.cpp
    LIBRARIES costate::rewind_check)
