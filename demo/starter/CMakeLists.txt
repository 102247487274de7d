# Copy this folder, and you have a game. It needs SFML 2.5, 2.6 or 3, and fmt.
#
#   cmake -S . -B build -DCOSTATE_URL=<costate's git URL, or the path of a clone>
#   cmake --build build
#   build/starter
#
# Without COSTATE_URL it uses an installed costate that was built with COSTATE_BUILD_SFML, and for
# WITH_SAVES with COSTATE_BUILD_SAVES too.
cmake_minimum_required(VERSION 3.21)
project(starter LANGUAGES CXX)

option(WITH_SAVES "F5 saves the game, and F9 loads it (needs nlohmann_json)" OFF)
option(WITH_DEBUGGER "Open the debugger in a second window (needs Dear ImGui)" OFF)
set(COSTATE_URL "" CACHE STRING "The git repository to fetch costate from")
set(COSTATE_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(COSTATE_URL)
    include(FetchContent)
    set(COSTATE_BUILD_SFML ON)
    if(WITH_SAVES)
        set(COSTATE_BUILD_SAVES ON)
    endif()
    FetchContent_Declare(costate GIT_REPOSITORY ${COSTATE_URL} GIT_TAG ${COSTATE_TAG})
    FetchContent_MakeAvailable(costate)
elseif(WITH_SAVES)
    find_package(costate 2.0 REQUIRED COMPONENTS sfml saves)
else()
    find_package(costate 2.0 REQUIRED COMPONENTS sfml)
endif()

# The inspector's font. To use your own, configure with -DFONT_FILE=<a .ttf file>.
find_file(FONT_FILE NAMES DejaVuSans.ttf Arial.ttf segoeui.ttf
    PATHS /usr/share/fonts /System/Library/Fonts/Supplemental C:/Windows/Fonts
    PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)

add_executable(starter main.cpp)
target_link_libraries(starter PRIVATE costate::sfml)
target_compile_definitions(starter PRIVATE FONT_FILE="${FONT_FILE}")
# A state with no co_ keyword is a plain function that returns nothing, and would crash.
target_compile_options(starter PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/we4715,-Werror=return-type>)

if(WITH_SAVES)
    target_link_libraries(starter PRIVATE costate::saves)
    target_compile_definitions(starter PRIVATE WITH_SAVES)
endif()

if(WITH_DEBUGGER)
    include(debugger/Imgui.cmake)
    target_sources(starter PRIVATE debugger/window.cpp)
    target_link_libraries(starter PRIVATE costate::imgui dear_imgui)
    target_compile_definitions(starter PRIVATE WITH_DEBUGGER)
endif()
