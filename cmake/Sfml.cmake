# Finds SFML and tells its version. This file is installed too, for costate-config.cmake.

# Looks for SFML 3, at least `version`. Its package needs telling whether it is static, and SFML
# builds so by default. Sets `problem` if there is an SFML 3 that cannot be used.
function(costate_find_sfml3 version problem)
    set(kinds OFF ON)
    if(SFML_STATIC_LIBRARIES)
        set(kinds ON)
    elseif(DEFINED SFML_STATIC_LIBRARIES)
        set(kinds OFF)
    endif()
    set(${problem} "" PARENT_SCOPE)
    foreach(SFML_STATIC_LIBRARIES IN LISTS kinds)
        find_package(SFML ${version} QUIET COMPONENTS Graphics Window System)
        if(SFML_FOUND OR NOT SFML_DIR)
            return()
        endif()
    endforeach()
    # SFML says why in one of these.
    string(REPLACE "\n" ". " reason "${SFML_NOT_FOUND_MESSAGE} ${FIND_SFML_ERROR}")
    string(STRIP "${reason}" reason)
    set(${problem} "The SFML 3 in ${SFML_DIR} cannot be used: ${reason}" PARENT_SCOPE)
endfunction()

# Sets `out` to the version of the package that SFML_DIR names, or to nothing.
function(costate_chosen_sfml_version out)
    set(PACKAGE_VERSION "")
    if(SFML_DIR)
        include("${SFML_DIR}/SFMLConfigVersion.cmake" OPTIONAL)
    endif()
    set(${out} "${PACKAGE_VERSION}" PARENT_SCOPE)
endfunction()

# Sets `out` to the version of the SFML that has targets here, as in "2.6", or to nothing. It is
# only "2" or "3" if its headers cannot be found.
function(costate_sfml_version out)
    # SFML 3 renamed its targets, but has the old names too if it is part of the build.
    if(TARGET SFML::Graphics)
        set(target SFML::Graphics)
        set(version 3)
    elseif(TARGET sfml-graphics)
        set(target sfml-graphics)
        set(version 2)
    else()
        set(${out} "" PARENT_SCOPE)
        return()
    endif()

    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
    foreach(folder IN LISTS folders)
        if(EXISTS "${folder}/SFML/Config.hpp")
            file(STRINGS "${folder}/SFML/Config.hpp" version
                REGEX "^#define SFML_VERSION_(MAJOR|MINOR) ")
            list(TRANSFORM version REPLACE "[^0-9]" "")
            list(JOIN version "." version)
            break()
        endif()
    endforeach()
    set(${out} ${version} PARENT_SCOPE)
endfunction()

# Finds the SFML that a package was built with, unless the project has an SFML already. Sets
# `problem` if there is none, or if it has another version.
function(costate_require_sfml built_with problem)
    set(reason "")
    if(NOT TARGET SFML::Graphics AND NOT TARGET sfml-graphics)
        if(built_with VERSION_LESS 3)
            find_package(SFML ${built_with} QUIET COMPONENTS graphics window system)
        else()
            costate_find_sfml3(${built_with} reason)
        endif()
    endif()

    costate_sfml_version(found)
    set(fact "This costate was built with SFML ${built_with}")
    set(fix "costate with your SFML, or take it with FetchContent or add_subdirectory.")
    if(NOT found AND NOT reason)
        set(reason "${fact}, which was not found. Add it to CMAKE_PREFIX_PATH, or build ${fix}")
    elseif(found AND NOT found MATCHES "^${built_with}(\\.|$)"
           AND NOT built_with MATCHES "^${found}\\.")
        set(reason "${fact}, but your project has SFML ${found}. Build ${fix}")
    endif()
    set(${problem} "${reason}" PARENT_SCOPE)
endfunction()
