if(NOT Catch2_VERSION_MAJOR)
    find_package(Catch2 QUIET)
endif()
if(NOT TARGET Catch2::Catch2)
    message(FATAL_ERROR
        "The tests need Catch2 2 or 3. Install it (catch2 on Debian), "
        "or leave the tests out with -DCOSTATE_BUILD_TESTS=OFF.")
endif()

include(Catch.cmake)

# Optimising test code doubles the time it takes to compile, and the engine that it tests is
# optimised either way.
function(costate_skip_optimising target)
    if(NOT COSTATE_OPTIMISE_TESTS AND NOT MSVC)
        target_compile_options(${target} PRIVATE -O0)
    endif()
endfunction()

# The flags of a test program, which those of its precompiled header must match.
function(costate_compile_as_test target)
    target_link_libraries(${target} PRIVATE costate_catch costate::costate Threads::Threads)
    costate_warnings(${target})
endfunction()

function(costate_precompile_test_headers target)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    target_precompile_headers(${target} PRIVATE support/precompiled.hpp ${ARGN})
    costate_compile_as_test(${target})
    costate_skip_optimising(${target})
endfunction()

find_package(Threads REQUIRED)
costate_precompile_test_headers(costate_test_headers)
if(TARGET costate_saves)
    costate_precompile_test_headers(costate_test_headers_json <costate/saves.hpp>)
    target_link_libraries(costate_test_headers_json PRIVATE costate::saves)
endif()

# costate_add_test(<name> [OPTIMISED | JSON] [COST <seconds>] [UNITY <file>...] [SOURCES <file>...]
#                  [LIBRARIES <target>...])
# Builds the Catch2 program <name>, linked to costate, and registers it with CTest.
#   OPTIMISED  Its own code is optimised if the build is. For a program that tests what a compiler
#              makes of the headers, or that would run for too long otherwise.
#   JSON       It gets costate/saves.hpp precompiled too.
#   COST       Roughly how long it runs, if that is long. CTest starts the longest tests first.
#   UNITY      Files that are compiled as one unit, so that the templates which they share are
#              instantiated once. Their helpers need distinct names.
#   SOURCES    Files that are each compiled alone.
function(costate_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED;JSON" "COST" "UNITY;SOURCES;LIBRARIES")
    add_executable(${name} ${arg_UNITY} ${arg_SOURCES})
    costate_compile_as_test(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    if(arg_UNITY)
        set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
        set_source_files_properties(${arg_UNITY} PROPERTIES UNITY_GROUP tests)
    endif()
    if(NOT arg_OPTIMISED)
        costate_skip_optimising(${name})
    endif()
    # A precompiled header suits neither other optimisation nor, if it was compiled with -fPIC, a
    # program that is compiled with -fPIE.
    if(NOT arg_OPTIMISED AND NOT CMAKE_POSITION_INDEPENDENT_CODE)
        set(headers costate_test_headers)
        if(arg_JSON)
            set(headers costate_test_headers_json)
        endif()
        target_precompile_headers(${name} REUSE_FROM ${headers})
    endif()
    add_test(NAME ${name} COMMAND ${name} --warn NoAssertions)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    if(arg_COST)
        set_tests_properties(${name} PROPERTIES COST ${arg_COST})
    endif()
endfunction()

add_library(costate_scene STATIC support/scene.cpp)
target_include_directories(costate_scene PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(costate_scene PUBLIC costate::costate)
costate_skip_optimising(costate_scene)
costate_warnings(costate_scene)

option(COSTATE_BUILD_FUZZER "Build the fuzzers of scripts and saves (needs clang)" OFF)

# Ninja compiles in this order, so the longest units come first and short ones fill the end.
set(suites core)
if(TARGET costate_saves)
    list(APPEND suites saves live)
endif()
if(TARGET costate_demo_game)
    list(APPEND suites demo)
endif()
if(CMAKE_SYSTEM_NAME MATCHES "Linux|BSD")
    list(APPEND suites plugins)
endif()
if(TARGET costate_sfml)
    list(APPEND suites sfml)
endif()
if(TARGET costate_dear_imgui)
    list(APPEND suites imgui)
endif()
if(COSTATE_BUILD_GRAPH)
    list(APPEND suites graph)
endif()
list(APPEND suites waits objects compilers inspect rewind manual neighbours random_programs memory
    testkit compile_errors layers)
if(NOT EMSCRIPTEN)
    list(APPEND suites threads)
endif()

foreach(suite IN LISTS suites)
    add_subdirectory(${suite})
endforeach()
