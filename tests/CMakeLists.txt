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

# costate_add_test(<name> SOURCES <file>... [LIBRARIES <target>...])
# Builds the Catch2 program <name>, linked to costate, and registers it with CTest.
function(costate_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE costate_catch costate::costate ${arg_LIBRARIES})
    # The checks for dangling references are tested in optimised builds too.
    target_compile_options(${name} PRIVATE -UNDEBUG)
    costate_warnings(${name})
    add_test(NAME ${name} COMMAND ${name} --warn NoAssertions)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# The opt-in parts share one program, to which each of their folders adds its sources.
costate_add_test(test_tools)

set(suites core sync inspect rewind testkit property threads compile_errors layers manual
    neighbours)
if(CMAKE_SYSTEM_NAME MATCHES "Linux|BSD")
    list(APPEND suites plugins)
endif()
if(TARGET costate_sfml)
    list(APPEND suites sfml)
endif()
if(COSTATE_BUILD_DEMO)
    list(APPEND suites demo)
endif()

foreach(suite IN LISTS suites)
    add_subdirectory(${suite})
endforeach()
