# Finds fmt and, when it is needed, SFML. A target that the enclosing project already has is used
# as it is, so that a game never ends up with two copies of either.

if(NOT TARGET fmt::fmt)
    find_package(fmt QUIET)
    if(NOT fmt_FOUND OR fmt_VERSION VERSION_LESS 9)
        message(FATAL_ERROR
            "costate needs fmt 9 or later. Install it (libfmt-dev on Debian), add its folder to "
            "CMAKE_PREFIX_PATH, or add your own fmt to the project before costate.")
    endif()
endif()

if(NOT COSTATE_BUILD_SFML AND NOT COSTATE_BUILD_DEMO)
    return()
endif()

# SFML 3 renamed both its components and its targets.
if(NOT TARGET SFML::Graphics AND NOT TARGET sfml-graphics)
    find_package(SFML 3 QUIET COMPONENTS Graphics Window System)
    if(NOT SFML_FOUND)
        find_package(SFML 2.5 QUIET COMPONENTS graphics window system)
    endif()
endif()

if(TARGET SFML::Graphics)
    set(COSTATE_SFML_LIBRARIES SFML::Graphics SFML::Window SFML::System)
    set(COSTATE_SFML_PACKAGE "SFML 3 COMPONENTS Graphics Window System")
elseif(TARGET sfml-graphics)
    set(COSTATE_SFML_LIBRARIES sfml-graphics sfml-window sfml-system)
    set(COSTATE_SFML_PACKAGE "SFML 2.5 COMPONENTS graphics window system")
else()
    message(FATAL_ERROR
        "The demo and costate::sfml need SFML 2.5, 2.6 or 3. Install it (libsfml-dev on Debian), "
        "or build the library alone with -DCOSTATE_BUILD_DEMO=OFF -DCOSTATE_BUILD_SFML=OFF.")
endif()
