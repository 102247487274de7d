# The games are read by the tool. The first two are also played, for their traces.
add_executable(graph_games
    games/edges.cpp games/updates.cpp games/conditions.cpp games/targets.cpp games/mistakes.cpp
    games/play.cpp)
set_target_properties(graph_games PROPERTIES UNITY_BUILD ON)
target_link_libraries(graph_games PRIVATE costate::costate)
costate_warnings(graph_games)

function(add_graph_test name)
    add_test(NAME graph_${name}
        COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh $<TARGET_FILE:costate-graph> ${ARGN})
    set_tests_properties(graph_${name} PROPERTIES LABELS shell TIMEOUT 600)
endfunction()

add_graph_test(games $<TARGET_FILE:graph_games> $<TARGET_PROPERTY:costate-graph,COSTATE_CLANG>)
add_graph_test(manual)
if(COSTATE_BUILD_DEMO)
    set_target_properties(costate_demo_game costate-demo PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    add_graph_test(tours $<TARGET_FILE:costate-demo> ${CMAKE_BINARY_DIR} ${PROJECT_BINARY_DIR}/demo)
endif()
