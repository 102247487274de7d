# The one coroutine bug of g++ 12 that the library can neither repair nor detect. This file is
# installed too, since it is the compiler of the user's states that matters.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13
   AND NOT COSTATE_KNOWS_GCC12_BUG)
    message(WARNING
        "costate works with g++ ${CMAKE_CXX_COMPILER_VERSION}, but that compiler miscompiles an "
        "aggregate or ?: temporary that owns memory when it is an argument inside co_await or "
        "co_yield, as in `co_await say(Line{\"hello\"})` where Line holds a std::string. "
        "Give the temporary a name first, or use g++ 13 or clang. This warning is shown once.")
    set(COSTATE_KNOWS_GCC12_BUG ON CACHE BOOL "Do not warn about the coroutine bug of g++ 12" FORCE)
endif()
