# Runs costate's search for SFML among mock packages, and says what it found.
cmake_minimum_required(VERSION 3.21)
project(finding LANGUAGES NONE)

include(CMakePackageConfigHelpers)

# Like the real ones, a mock is found only if SFML_STATIC_LIBRARIES matches its kind.
foreach(mock IN LISTS MOCKS)
    string(REGEX MATCH "^([0-9])\\.([0-9])-(.*)$" matched ${mock})
    set(major ${CMAKE_MATCH_1})
    set(minor ${CMAKE_MATCH_2})
    set(kind ${CMAKE_MATCH_3})
    set(prefix ${PROJECT_BINARY_DIR}/${mock})
    configure_file(SFMLConfig.cmake.in ${prefix}/SFMLConfig.cmake @ONLY)
    write_basic_package_version_file(${prefix}/SFMLConfigVersion.cmake
        VERSION ${major}.${minor}.0 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
    file(WRITE ${prefix}/include/SFML/Config.hpp
        "#define SFML_VERSION_MAJOR ${major}\n#define SFML_VERSION_MINOR ${minor}\n")
    list(APPEND CMAKE_PREFIX_PATH ${prefix})
endforeach()

foreach(place CMAKE_ENVIRONMENT_PATH CMAKE_SYSTEM_PATH PACKAGE_ROOT_PATH SYSTEM_ENVIRONMENT_PATH)
    set(CMAKE_FIND_USE_${place} OFF)
endforeach()
if(CHOSEN)
    set(SFML_DIR ${PROJECT_BINARY_DIR}/${CHOSEN} CACHE PATH "" FORCE)
else()
    unset(SFML_DIR CACHE)
endif()

add_library(fmt::fmt INTERFACE IMPORTED)
set(COSTATE_BUILD_SFML ON)
include(../../../cmake/Dependencies.cmake)
