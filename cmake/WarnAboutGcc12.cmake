# The coroutine bugs of g++ 12 that the library can neither repair nor detect. This file is
# installed too, since it is the compiler of the user's states that matters.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13
   AND NOT COSTATE_KNOWS_GCC12_BUGS)
    message(WARNING
        "costate works with g++ ${CMAKE_CXX_COMPILER_VERSION}, but inside co_await and co_yield "
        "that compiler gets two things wrong:\n"
        "  - It evaluates both arms of ?:. Write an if.\n"
        "  - It destroys a temporary aggregate or ?: argument wrongly, as in\n"
        "    co_await say(Line{\"hi\"}) where Line holds a std::string. Name it first.\n"
        "See docs/lifetimes.md, or use a newer g++ or clang. This warning is shown once.")
    set(COSTATE_KNOWS_GCC12_BUGS ON CACHE BOOL "Do not warn about g++ 12's coroutine bugs" FORCE)
endif()
