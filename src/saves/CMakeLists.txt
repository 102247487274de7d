file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(costate_saves ${sources})
add_library(costate::saves ALIAS costate_saves)
target_include_directories(costate_saves PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(costate_saves PUBLIC costate::costate nlohmann_json::nlohmann_json)
costate_warnings(costate_saves)
costate_json_macros(json_macros)
target_compile_definitions(costate_saves PUBLIC ${json_macros})
if(COSTATE_CHECK_INVARIANTS)
    target_compile_definitions(costate_saves PRIVATE COSTATE_CHECK_INVARIANTS)
endif()

# As one unit it reads the JSON library's headers only once.
set_target_properties(costate_saves PROPERTIES
    EXPORT_NAME saves UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
