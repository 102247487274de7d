# Installs a pkg-config file for each library, for Meson and Make. Their paths are relative, so the
# installed folder can be moved. They leave out -std=c++20, which would override a later standard.

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs <name>.pc, with the macros that `target` gives its users.
function(costate_pkg_config name target description requires libs)
    set(macros "$<FILTER:$<TARGET_PROPERTY:${target},INTERFACE_COMPILE_DEFINITIONS>,INCLUDE,.>")
    set(file ${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/${name}.pc)
    list(JOIN requires ", " requires)
    # So that a plugin can be unloaded. clang refuses it, and may use any build but that of g++ 12.
    set(options "")
    if(target STREQUAL "costate" AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^GNU 12")
        set(options " -fno-gnu-unique")
    endif()
    file(GENERATE OUTPUT ${file} CONTENT "libdir=\${pcfiledir}/..
includedir=\${libdir}/${lib_to_include}

Name: ${name}
Description: ${description}
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: -I\${includedir}${options}$<$<BOOL:${macros}>: -D$<JOIN:${macros}, -D>>
Libs: ${libs}
")
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(costate_pkg_config_library name target description requires)
    costate_pkg_config(${name} ${target} "${description}" "${requires}"
        "-L\${libdir} -l$<TARGET_LINKER_FILE_BASE_NAME:${target}>")
endfunction()

set(fmt fmt)
if(fmt_major)
    math(EXPR next "${fmt_major} + 1")
    set(fmt "fmt >= ${fmt_major}" "fmt < ${next}")
endif()
costate_pkg_config_library(costate costate "${PROJECT_DESCRIPTION}" "${fmt}")
set(core "costate = ${PROJECT_VERSION}")

# An object, since a linker need not take `operator new` from a library.
set(object costate_rewind_check${CMAKE_CXX_OUTPUT_EXTENSION})
install(FILES $<TARGET_OBJECTS:costate_rewind_check>
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/costate RENAME ${object})
costate_pkg_config(costate-rewind-check costate_rewind_check "The heap check that a Rewind needs"
    "${core}" "\${libdir}/costate/${object}")

if(TARGET costate_saves)
    set(json nlohmann_json)
    if(COSTATE_JSON_VERSION)
        string(APPEND json " = ${COSTATE_JSON_VERSION}")
    endif()
    costate_pkg_config_library(costate-saves costate_saves "Saves costate's machines as JSON"
        "${core};${json}")
endif()

if(TARGET costate_sfml)
    set(sfml sfml-graphics)
    if(COSTATE_SFML_VERSION MATCHES "^([0-9]+)\\.([0-9]+)$")
        math(EXPR next "${CMAKE_MATCH_2} + 1")
        set(sfml "${sfml} >= ${COSTATE_SFML_VERSION}" "${sfml} < ${CMAKE_MATCH_1}.${next}")
    endif()
    costate_pkg_config_library(costate-sfml costate_sfml "Input bindings and an inspector for SFML"
        "${core};${sfml};sfml-window;sfml-system")
endif()
