# Sets costate_version from the header, which is the one place that states it.
set(version_header ${CMAKE_CURRENT_LIST_DIR}/../include/costate/version.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})

file(STRINGS ${version_header} costate_version REGEX "^#define COSTATE_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM costate_version REPLACE "[^0-9]" "")
list(JOIN costate_version "." costate_version)
