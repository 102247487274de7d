# Finds fmt and, when they are needed, nlohmann_json and SFML. A target that the enclosing project
# already has is used as it is, so that a game never ends up with two copies of any.

if(NOT TARGET fmt::fmt)
    find_package(fmt QUIET)
    if(NOT fmt_FOUND OR fmt_VERSION VERSION_LESS 9)
        message(FATAL_ERROR
            "costate needs fmt 9 or later. Install it (libfmt-dev on Debian), add its folder to "
            "CMAKE_PREFIX_PATH, or add your own fmt to the project before costate.")
    endif()
endif()

if(COSTATE_BUILD_SAVES AND NOT TARGET nlohmann_json::nlohmann_json)
    find_package(nlohmann_json 3.11 QUIET)
    if(NOT nlohmann_json_FOUND)
        message(FATAL_ERROR
            "The demo and costate::saves need nlohmann_json 3.11 or later. Install it "
            "(nlohmann-json3-dev on Debian), add its folder to CMAKE_PREFIX_PATH, or build without "
            "them with -DCOSTATE_BUILD_DEMO=OFF -DCOSTATE_BUILD_SAVES=OFF.")
    endif()
endif()

if(COSTATE_BUILD_SAVES)
    include(${CMAKE_CURRENT_LIST_DIR}/Json.cmake)
    costate_json_version(COSTATE_JSON_VERSION)
endif()

if(NOT COSTATE_BUILD_SFML AND NOT COSTATE_BUILD_DEMO)
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Sfml.cmake)

if(NOT TARGET SFML::Graphics AND NOT TARGET sfml-graphics)
    # A search for SFML 3 would overwrite an SFML_DIR that names SFML 2.
    costate_chosen_sfml_version(chosen_sfml)
    if(NOT chosen_sfml MATCHES "^2")
        costate_find_sfml3(3 sfml_problem)
        if(sfml_problem)
            message(FATAL_ERROR "${sfml_problem}\nTo use another SFML, set SFML_DIR to its folder.")
        endif()
    endif()
    if(NOT TARGET SFML::Graphics)
        find_package(SFML 2.5 QUIET COMPONENTS graphics window system)
    endif()
endif()

if(TARGET SFML::Graphics)
    set(COSTATE_SFML_LIBRARIES SFML::Graphics SFML::Window SFML::System)
elseif(TARGET sfml-graphics)
    set(COSTATE_SFML_LIBRARIES sfml-graphics sfml-window sfml-system)
else()
    message(FATAL_ERROR
        "The demo and costate::sfml need SFML 2.5, 2.6 or 3. Install it (libsfml-dev on Debian), "
        "add its folder to CMAKE_PREFIX_PATH, "
        "or build the library alone with -DCOSTATE_BUILD_DEMO=OFF -DCOSTATE_BUILD_SFML=OFF.")
endif()
costate_sfml_version(COSTATE_SFML_VERSION)
message(STATUS "costate uses SFML ${COSTATE_SFML_VERSION}")
