# Tells how nlohmann_json is set up. This file is installed too, for costate-config.cmake.

# Sets `out` to the version of the nlohmann_json that has a target here, as in "3.11.2", or to
# nothing if its headers cannot be found.
function(costate_json_version out)
    set(${out} "" PARENT_SCOPE)
    get_target_property(folders nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
    foreach(folder IN LISTS folders)
        foreach(header IN ITEMS "${folder}/nlohmann/detail/abi_macros.hpp" "${folder}/nlohmann/json.hpp")
            if(EXISTS "${header}")
                file(STRINGS "${header}" version
                    REGEX "^#define NLOHMANN_JSON_VERSION_(MAJOR|MINOR|PATCH) ")
                list(TRANSFORM version REPLACE "^[^0-9]*([0-9]+).*" "\\1")
                list(JOIN version "." version)
                set(${out} "${version}" PARENT_SCOPE)
                return()
            endif()
        endforeach()
    endforeach()
endfunction()

# Sets `out` to the macros that tell costate/detail/json_check.hpp what a target of this folder is
# compiled with: the version, and each setting that changes the type `json`, under a name of ours.
function(costate_json_macros out)
    set(setting "JSON_(DIAGNOSTICS|DIAGNOSTIC_POSITIONS|USE_LEGACY_DISCARDED_VALUE_COMPARISON)")
    get_target_property(macros nlohmann_json::nlohmann_json INTERFACE_COMPILE_DEFINITIONS)
    get_directory_property(of_folder COMPILE_DEFINITIONS)
    get_directory_property(options COMPILE_OPTIONS)
    list(TRANSFORM options REPLACE "[-/]D(JSON_)" "\\1")
    string(REGEX MATCHALL "${setting}(=[0-9]+)?" of_flags "${CMAKE_CXX_FLAGS}")
    list(APPEND macros ${of_folder} ${options} ${of_flags})
    foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
        string(TOUPPER ${configuration} upper)
        string(REGEX MATCHALL "${setting}(=[0-9]+)?" of_flags "${CMAKE_CXX_FLAGS_${upper}}")
        list(TRANSFORM of_flags REPLACE ".+" "$<$<CONFIG:${configuration}>:\\0>")
        list(APPEND macros ${of_flags})
    endforeach()
    # Renaming keeps any generator expression around a macro.
    list(FILTER macros INCLUDE REGEX "${setting}")
    list(TRANSFORM macros REPLACE "${setting}" "COSTATE_DETAIL_\\0")

    list(APPEND macros COSTATE_DETAIL_JSON_CHECK)
    if(COSTATE_JSON_VERSION MATCHES "^([0-9]+)\\.([0-9]+)\\.([0-9]+)$")
        math(EXPR number "${CMAKE_MATCH_1} * 10000 + ${CMAKE_MATCH_2} * 100 + ${CMAKE_MATCH_3}")
        list(APPEND macros COSTATE_DETAIL_JSON_VERSION=${number})
    endif()
    set(${out} ${macros} PARENT_SCOPE)
endfunction()
