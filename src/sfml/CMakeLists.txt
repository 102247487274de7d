add_library(costate_sfml binding_table.cpp inspector.cpp)
add_library(costate::sfml ALIAS costate_sfml)
set_target_properties(costate_sfml PROPERTIES EXPORT_NAME sfml)
target_link_libraries(costate_sfml PUBLIC costate::costate ${COSTATE_SFML_LIBRARIES})
costate_warnings(costate_sfml)

# For costate/sfml/detail/version_check.hpp.
if(COSTATE_SFML_VERSION MATCHES "^([0-9]+)\\.([0-9]+)$")
    target_compile_definitions(costate_sfml PUBLIC
        COSTATE_DETAIL_SFML_MAJOR=${CMAKE_MATCH_1} COSTATE_DETAIL_SFML_MINOR=${CMAKE_MATCH_2})
endif()
