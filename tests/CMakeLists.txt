if(NOT Catch2_VERSION_MAJOR)
    find_package(Catch2 QUIET)
endif()
if(NOT TARGET Catch2::Catch2)
    message(FATAL_ERROR
        "The tests need Catch2 2 or 3. Install it (catch2 on Debian), "
        "or leave the tests out with -DCOSTATE_BUILD_TESTS=OFF.")
endif()

# Catch2's runner takes long to compile, so every test program shares one copy.
add_library(costate_catch STATIC support/catch_main.cpp)
target_include_directories(costate_catch PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(costate_catch PUBLIC COSTATE_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_compile_features(costate_catch PUBLIC cxx_std_20)
target_link_libraries(costate_catch PUBLIC Catch2::Catch2)
if(NOT MSVC)
    # Optimising the runner would triple the time it takes to build, and test nothing of ours.
    target_compile_options(costate_catch PRIVATE -O0 -g0)
endif()

# The flags of a test program, which those of its precompiled header must match.
function(costate_compile_as_test target optimised)
    target_link_libraries(${target} PRIVATE costate_catch costate::costate Threads::Threads)
    # The checks for dangling references are tested in optimised builds too.
    target_compile_options(${target} PRIVATE -UNDEBUG)
    if(NOT optimised)
        target_compile_options(${target} PRIVATE -O0)
    endif()
    costate_warnings(${target})
endfunction()

function(costate_precompile_test_headers target optimised)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    target_precompile_headers(${target} PRIVATE support/precompiled.hpp)
    costate_compile_as_test(${target} ${optimised})
endfunction()

find_package(Threads REQUIRED)
costate_precompile_test_headers(costate_test_headers ON)
costate_precompile_test_headers(costate_test_headers_unoptimised OFF)

# costate_add_test(<name> [RULES] SOURCES <file>... [LIBRARIES <target>...])
# Builds the Catch2 program <name>, linked to costate, and registers it with CTest. RULES marks a
# program that tests the compiled engine rather than what a compiler makes of the headers. With
# COSTATE_QUICK_TESTS its own code is not optimised, which saves half of its compile time.
function(costate_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "RULES" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    if(arg_RULES AND COSTATE_QUICK_TESTS)
        costate_compile_as_test(${name} OFF)
        set(headers costate_test_headers_unoptimised)
    else()
        costate_compile_as_test(${name} ON)
        set(headers costate_test_headers)
    endif()
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    # A header that was compiled with -fPIC does not suit a program that is compiled with -fPIE.
    if(NOT CMAKE_POSITION_INDEPENDENT_CODE)
        target_precompile_headers(${name} REUSE_FROM ${headers})
    endif()
    add_test(NAME ${name} COMMAND ${name} --warn NoAssertions)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_library(costate_scene STATIC support/scene.cpp)
target_include_directories(costate_scene PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(costate_scene PUBLIC costate::costate)
target_compile_options(costate_scene PRIVATE -UNDEBUG)
costate_warnings(costate_scene)

option(COSTATE_BUILD_FUZZER "Build the fuzzers of scripts and saves (needs clang)" OFF)

set(suites core memory waits objects inspect rewind testkit random_programs compilers
    compile_errors layers manual neighbours)
if(NOT EMSCRIPTEN)
    list(APPEND suites threads)
endif()
if(CMAKE_SYSTEM_NAME MATCHES "Linux|BSD")
    list(APPEND suites plugins)
endif()
if(TARGET costate_saves)
    list(APPEND suites saves)
endif()
if(TARGET costate_sfml)
    list(APPEND suites sfml)
endif()
if(TARGET costate_demo_game)
    list(APPEND suites demo)
endif()
if(COSTATE_BUILD_GRAPH)
    list(APPEND suites graph)
endif()

foreach(suite IN LISTS suites)
    add_subdirectory(${suite})
endforeach()
