# Installs the CMake and pkg-config packages, and lets CPack put the same files in an archive.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/costate)

# Installs the targets that follow `export`, and the file through which find_package imports them.
function(costate_install export)
    # Templates compile the library's internals into the game, so only a patch keeps the ABI.
    set_target_properties(${ARGN} PROPERTIES
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    # With Microsoft's STL a game needs its own configuration, so both must fit in one folder.
    if(NOT DEFINED CMAKE_DEBUG_POSTFIX)
        set_target_properties(${ARGN} PROPERTIES DEBUG_POSTFIX -d)
    endif()
    install(TARGETS ${ARGN}
        EXPORT ${export}
        OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/costate
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${export} NAMESPACE costate:: DESTINATION ${package_dir})
endfunction()

costate_install(costate-targets costate costate_imgui costate_rewind_check)
# Files of their own, so that only a user who asks for a component needs its dependency.
if(TARGET costate_saves)
    costate_install(costate-saves-targets costate_saves)
    costate_install(costate-live-targets costate_live)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/Live.cmake ${CMAKE_CURRENT_LIST_DIR}/LiveSeal.cmake
        DESTINATION ${package_dir})
endif()
if(TARGET costate_sfml)
    costate_install(costate-sfml-targets costate_sfml)
endif()

if(TARGET costate-graph)
    install(TARGETS costate-graph)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/costate TYPE INCLUDE)

string(REGEX MATCH "^[0-9]+" fmt_major "${fmt_VERSION}")
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/costate-config.cmake.in
    costate-config.cmake
    INSTALL_DESTINATION ${package_dir}
    NO_SET_AND_CHECK_MACRO
    NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(costate-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/costate-config.cmake
    ${PROJECT_BINARY_DIR}/costate-config-version.cmake
    ${CMAKE_CURRENT_LIST_DIR}/Json.cmake
    ${CMAKE_CURRENT_LIST_DIR}/Sfml.cmake
    ${CMAKE_CURRENT_LIST_DIR}/WarnAboutGcc12.cmake
    DESTINATION ${package_dir})

include(${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake)

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_PACKAGE_VENDOR costate)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.cache/" "${PROJECT_SOURCE_DIR}/build[^/]*/")
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
