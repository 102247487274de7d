# A game outside costate's build, as a user would write it. `check` builds it in every way.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

option(OWN_FMT "Make fmt::fmt a target of the game, as a vendored fmt is" OFF)
option(WITH_SFML "Also build a program on costate::sfml" OFF)
option(WITH_SAVES "Also build a program on costate::saves" OFF)
option(CATCHES "Also build a program that catches exceptions" OFF)
set(MOCK_SFML "" CACHE STRING "Pretend that the game has this version of SFML, as in 3.1")
set(MOCK_JSON "" CACHE STRING "Pretend that the game has this version of nlohmann_json, as in 3.12.0")
set(COSTATE_FOLDER "" CACHE PATH "Take costate from this folder")
set(COSTATE_URL "" CACHE STRING "Take costate from this git repository")
set(COSTATE_TAG main CACHE STRING "The commit to take")

if(OWN_FMT)
    add_library(fmt INTERFACE)
    add_library(fmt::fmt ALIAS fmt)
    target_compile_definitions(fmt INTERFACE FMT_HEADER_ONLY)
endif()

if(MOCK_SFML MATCHES "^([0-9])\\.([0-9])$")
    file(WRITE ${PROJECT_BINARY_DIR}/mock/SFML/Config.hpp
        "#define SFML_VERSION_MAJOR ${CMAKE_MATCH_1}\n#define SFML_VERSION_MINOR ${CMAKE_MATCH_2}\n")
    add_library(sfml-graphics INTERFACE)
    target_include_directories(sfml-graphics INTERFACE ${PROJECT_BINARY_DIR}/mock)
    if(CMAKE_MATCH_1 EQUAL 3)
        add_library(SFML::Graphics ALIAS sfml-graphics)
    endif()
endif()

if(MOCK_JSON MATCHES "^([0-9]+)\\.([0-9]+)\\.([0-9]+)$")
    set(define "#define NLOHMANN_JSON_VERSION")
    file(WRITE ${PROJECT_BINARY_DIR}/mock/nlohmann/json.hpp "${define}_MAJOR ${CMAKE_MATCH_1}\n"
        "${define}_MINOR ${CMAKE_MATCH_2}\n${define}_PATCH ${CMAKE_MATCH_3}\n")
    add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
    target_include_directories(nlohmann_json::nlohmann_json INTERFACE ${PROJECT_BINARY_DIR}/mock)
endif()

if(COSTATE_FOLDER)
    set(COSTATE_BUILD_SAVES ${WITH_SAVES})
    add_subdirectory(${COSTATE_FOLDER} costate)
elseif(COSTATE_URL)
    include(FetchContent)
    FetchContent_Declare(costate GIT_REPOSITORY ${COSTATE_URL} GIT_TAG ${COSTATE_TAG})
    FetchContent_MakeAvailable(costate)
elseif(WITH_SAVES)
    find_package(costate 2.0 REQUIRED COMPONENTS saves sfml)
elseif(WITH_SFML)
    find_package(costate 2.0 REQUIRED COMPONENTS sfml)
else()
    find_package(costate 2.0 REQUIRED COMPONENTS imgui)
endif()

# Neither C++20 nor fmt is asked for here: both come with the target.
add_executable(game game.cpp)
target_link_libraries(game PRIVATE costate::costate)

add_executable(rewinding rewinding.cpp)
# costate::imgui is always there, and needs no ImGui until its header is included.
target_link_libraries(rewinding PRIVATE costate::imgui costate::rewind_check)

if(CATCHES)
    add_executable(catching catching.cpp)
    target_link_libraries(catching PRIVATE costate::costate)
endif()

if(WITH_SFML)
    add_executable(keys keys.cpp)
    target_link_libraries(keys PRIVATE costate::sfml)
endif()

if(WITH_SAVES)
    add_executable(saving saving.cpp)
    target_link_libraries(saving PRIVATE costate::saves)
endif()

# The flags and the library that reach the game, for `check` to look at.
file(GENERATE OUTPUT flags.txt CONTENT "$<TARGET_PROPERTY:game,COMPILE_OPTIONS>")
file(GENERATE OUTPUT library.txt CONTENT "$<TARGET_FILE_NAME:costate::costate>")
