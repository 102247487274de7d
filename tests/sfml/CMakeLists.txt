costate_add_test(test_sfml
    UNITY bindings_test.cpp inspector_test.cpp rewound_test.cpp stick_test.cpp trigger_test.cpp
        wheel_test.cpp
    LIBRARIES costate::rewind_check costate::sfml)
target_include_directories(test_sfml PRIVATE ${PROJECT_SOURCE_DIR}/src/sfml)

# finds(<name> <mock packages> <expected output> [cmake args])
function(finds name mocks expected)
    add_test(NAME finds_sfml_${name}
        COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/finding -B finding/${name}
            -G ${CMAKE_GENERATOR} "-DMOCKS=${mocks}" ${ARGN})
    # CMake wraps the lines of an error.
    string(REPLACE " " "[ \n]+" expected "${expected}")
    set_tests_properties(finds_sfml_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

finds(static_3 "2.5-shared;3.1-static" "uses SFML 3.1")
finds(shared_3 "2.5-shared;3.0-shared" "uses SFML 3.0")
finds(only_2 "2.6-shared" "uses SFML 2.6")
finds(chosen_2 "2.5-shared;3.1-static" "uses SFML 2.5" -DCHOSEN=2.5-shared)
finds(unusable_3 "2.5-shared;3.1-static" "3.1-static cannot be used: Requested SFML configuration"
    -DSFML_STATIC_LIBRARIES=OFF)
finds(none "" "need SFML 2.5, 2.6 or 3")
