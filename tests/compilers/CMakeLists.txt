# How frames are laid out and destroyed is up to the compiler and its optimiser.
costate_add_test(test_compilers OPTIMISED
    UNITY alignment_test.cpp compilers_test.cpp
    SOURCES every_header.cpp
    LIBRARIES costate_scene)
