costate_add_test(sfml_test SOURCES bindings_test.cpp inspector_test.cpp LIBRARIES costate::sfml)
target_include_directories(sfml_test PRIVATE ${PROJECT_SOURCE_DIR}/src/sfml)
set_target_properties(sfml_test PROPERTIES UNITY_BUILD ON)
