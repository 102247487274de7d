costate_add_test(test_objects
    UNITY holds_test.cpp input_test.cpp resumables_test.cpp roster_test.cpp signal_test.cpp
        time_group_test.cpp
    LIBRARIES costate_scene)

add_subdirectory(sync)
