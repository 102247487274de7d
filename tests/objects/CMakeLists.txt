costate_add_test(test_objects
    UNITY input_test.cpp resumables_test.cpp signal_test.cpp time_group_test.cpp
    LIBRARIES costate_scene)

add_subdirectory(sync)
