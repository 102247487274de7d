cmake_minimum_required(VERSION 3.21...3.31)

include(cmake/Version.cmake)
project(costate
    VERSION ${costate_version}
    DESCRIPTION "Game state machines in which each state is a C++20 coroutine"
    LANGUAGES CXX)

option(COSTATE_BUILD_DEMO "Build costate-demo (needs SFML)" ${PROJECT_IS_TOP_LEVEL})
option(COSTATE_BUILD_SFML "Build costate::sfml even without the demo" OFF)
option(COSTATE_BUILD_TESTS "Build the tests (needs Catch2)" ${PROJECT_IS_TOP_LEVEL})
option(COSTATE_BUILD_BENCH "Build the benchmark (needs Google Benchmark, Boost and LuaJIT)" OFF)
option(COSTATE_TEST_ENTT "Test the ECS recipe with EnTT too" OFF)
option(COSTATE_TEST_SCENES "Test the demo's scenes even without the demo, and so without SFML" OFF)
option(COSTATE_QUICK_TESTS "Leave most test code unoptimised, so that it builds faster" OFF)
option(COSTATE_INSTALL "Install costate as a CMake package" ${PROJECT_IS_TOP_LEVEL})
option(COSTATE_WARNINGS_AS_ERRORS "Fail on a warning in costate's own code" OFF)
option(COSTATE_CHECK_INVARIANTS "Check the engine's invariants each time a machine has run" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(COSTATE_BUILD_SFML OR COSTATE_BUILD_DEMO)
    add_subdirectory(src/sfml)
endif()
if(COSTATE_BUILD_DEMO OR COSTATE_TEST_SCENES)
    add_subdirectory(demo)
endif()
if(COSTATE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(COSTATE_BUILD_BENCH)
    add_subdirectory(tests/bench)
endif()
if(COSTATE_INSTALL)
    include(cmake/Install.cmake)
endif()
