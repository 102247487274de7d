set(check ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DSOURCES=${PROJECT_SOURCE_DIR}/src -P ${check})
add_test(NAME layers_refuse_a_bad_tree
    COMMAND ${CMAKE_COMMAND} -DCHECK=${check} -DTREE=${CMAKE_CURRENT_BINARY_DIR}/bad_tree
        -P ${CMAKE_CURRENT_SOURCE_DIR}/BadTree.cmake)
