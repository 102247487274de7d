# A game outside costate's build, as a user would write it. `check` builds it in every way.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

option(OWN_FMT "Make fmt::fmt a target of the game, as a vendored fmt is" OFF)
option(WITH_SFML "Also build a program on costate::sfml" OFF)
set(COSTATE_FOLDER "" CACHE PATH "Take costate from this folder")
set(COSTATE_URL "" CACHE STRING "Take costate from this git repository")
set(COSTATE_TAG main CACHE STRING "The commit to take")

if(OWN_FMT)
    add_library(fmt INTERFACE)
    add_library(fmt::fmt ALIAS fmt)
    target_compile_definitions(fmt INTERFACE FMT_HEADER_ONLY)
endif()

if(COSTATE_FOLDER)
    add_subdirectory(${COSTATE_FOLDER} costate)
elseif(COSTATE_URL)
    include(FetchContent)
    FetchContent_Declare(costate GIT_REPOSITORY ${COSTATE_URL} GIT_TAG ${COSTATE_TAG})
    FetchContent_MakeAvailable(costate)
elseif(WITH_SFML)
    find_package(costate 1.0 REQUIRED COMPONENTS sfml)
else()
    find_package(costate 1.0 REQUIRED)
endif()

# Neither C++20 nor fmt is asked for here: both come with the target.
add_executable(game game.cpp)
target_link_libraries(game PRIVATE costate::costate)

add_executable(rewinding rewinding.cpp)
target_link_libraries(rewinding PRIVATE costate::costate costate::rewind_check)

if(WITH_SFML)
    add_executable(keys keys.cpp)
    target_link_libraries(keys PRIVATE costate::sfml)
endif()

# The flags that reach the game, for `check` to look at.
file(GENERATE OUTPUT flags.txt CONTENT "$<TARGET_PROPERTY:game,COMPILE_OPTIONS>")
