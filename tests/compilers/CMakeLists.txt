# How frames are laid out and destroyed is up to the compiler and its optimiser.
costate_add_test(test_compilers SOURCES alignment_test.cpp compilers_test.cpp every_header.cpp
    LIBRARIES costate_scene)
