# Makes the target dear_imgui, from a folder of Dear ImGui's sources or from the system's library.

find_path(IMGUI_DIR imgui.h PATH_SUFFIXES imgui DOC "The folder of imgui.h")
find_library(IMGUI_LIBRARY imgui)
if(EXISTS "${IMGUI_DIR}/imgui.cpp")
    file(GLOB imgui_sources "${IMGUI_DIR}/imgui*.cpp")
    add_library(dear_imgui STATIC ${imgui_sources})
    target_compile_features(dear_imgui PRIVATE cxx_std_20)
elseif(IMGUI_DIR AND IMGUI_LIBRARY)
    add_library(dear_imgui INTERFACE)
    target_link_libraries(dear_imgui INTERFACE ${IMGUI_LIBRARY})
    # Debian's leaves stb to a library of its own.
    find_library(STB_LIBRARY stb)
    if(STB_LIBRARY)
        target_link_libraries(dear_imgui INTERFACE ${STB_LIBRARY})
    endif()
else()
    message(FATAL_ERROR
        "WITH_DEBUGGER needs Dear ImGui 1.86 to 1.92. Install it (libimgui-dev on Debian), or "
        "configure with -DIMGUI_DIR=<the full path of its sources>.")
endif()
target_include_directories(dear_imgui SYSTEM INTERFACE ${IMGUI_DIR})
