# Every installed header must compile after the macros of Xlib, Qt and windows.h.

set(include_dir ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/*.hpp)
set(library costate::costate)
if(TARGET costate_sfml)
    set(library costate::sfml)
else()
    list(FILTER headers EXCLUDE REGEX "^costate/sfml")
endif()

# Writes a header with the given #include lines.
function(write_header name)
    list(REMOVE_DUPLICATES ARGN)
    list(JOIN ARGN "\n" text)
    file(CONFIGURE OUTPUT ${name} CONTENT "${text}\n")
endfunction()

set(dependencies "")
foreach(header IN LISTS headers)
    file(STRINGS ${include_dir}/${header} lines REGEX "^#include <")
    list(APPEND dependencies ${lines})
endforeach()
list(FILTER dependencies EXCLUDE REGEX "<costate/")
write_header(dependencies.hpp ${dependencies})
list(TRANSFORM headers REPLACE ".+" "#include <\\0>")
write_header(installed_headers.hpp ${headers})

add_library(compiles_after_macros OBJECT after_qt.cpp after_windows.cpp after_xlib.cpp)
target_include_directories(compiles_after_macros PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(compiles_after_macros PRIVATE ${library})
costate_warnings(compiles_after_macros)
