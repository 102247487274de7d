costate_add_test(test_memory SOURCES frame_layout_test.cpp memory_test.cpp LIBRARIES costate_scene)
target_include_directories(test_memory PRIVATE ${PROJECT_SOURCE_DIR}/src)
