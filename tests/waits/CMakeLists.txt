costate_add_test(test_waits
    UNITY combinators_test.cpp ease_test.cpp tweens_test.cpp updates_test.cpp waits_test.cpp
    LIBRARIES costate_scene)
