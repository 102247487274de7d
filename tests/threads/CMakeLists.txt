# A program of its own, so that ThreadSanitizer's build needs no other test.
costate_add_test(test_threads
    UNITY heap_check_test.cpp lending_test.cpp post_test.cpp threads_test.cpp
    LIBRARIES costate::rewind_check)

# The operators of clang's static ThreadSanitizer would stand in place of the check's.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
        OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
    target_link_options(test_threads PRIVATE -shared-libsan)
    set_property(TARGET test_threads APPEND PROPERTY BUILD_RPATH ${resources}/lib/linux)
endif()
