# Finds a built Dear ImGui for the demo, the tests and the benchmark, as the target costate_dear_imgui.
# ImGui has no package of its own, and those of distributions ask for all its back ends' libraries.

find_path(COSTATE_IMGUI_DIR imgui.h PATH_SUFFIXES imgui)
find_library(COSTATE_IMGUI_LIBRARY imgui)
if(NOT COSTATE_IMGUI_DIR OR NOT COSTATE_IMGUI_LIBRARY)
    if(COSTATE_TEST_IMGUI OR COSTATE_BUILD_BENCH)
        message(FATAL_ERROR
            "The debugger's tests and the benchmark need Dear ImGui 1.86 or later. Install it "
            "(libimgui-dev on Debian), or add its folder to CMAKE_PREFIX_PATH.")
    endif()
    message(STATUS "Dear ImGui was not found, so the demo has no debugger")
    return()
endif()

add_library(costate_dear_imgui INTERFACE)
target_include_directories(costate_dear_imgui SYSTEM INTERFACE ${COSTATE_IMGUI_DIR})
target_link_libraries(costate_dear_imgui INTERFACE ${COSTATE_IMGUI_LIBRARY})
# Debian's leaves stb to a library of its own.
find_library(COSTATE_STB_LIBRARY stb)
if(COSTATE_STB_LIBRARY AND COSTATE_IMGUI_LIBRARY MATCHES "\\.a$")
    target_link_libraries(costate_dear_imgui INTERFACE ${COSTATE_STB_LIBRARY})
endif()
