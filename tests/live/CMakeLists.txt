set(can_reload ${COSTATE_LIVE_RELOAD})

set(COSTATE_LIVE_RELOAD OFF)
add_executable(test_live_shipped manual/main.cpp)
costate_live_states(test_live_shipped manual/states.cpp)
costate_skip_optimising(test_live_shipped)
costate_warnings(test_live_shipped)
add_test(NAME test_live_shipped COMMAND test_live_shipped)

if(NOT can_reload OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
    return()
endif()
set(COSTATE_LIVE_RELOAD ON)

# The test edits these copies, and has this build compile them.
set(edited ${CMAKE_CURRENT_BINARY_DIR}/game)
foreach(file IN ITEMS states.cpp tuning.hpp voice.hpp voice.cpp)
    configure_file(game/${file} ${edited}/${file} COPYONLY)
endforeach()
add_library(live_voice STATIC ${edited}/voice.cpp)

costate_add_test(test_live JSON COST 30 UNITY studio.cpp edits_test.cpp reloads_test.cpp
    LIBRARIES live_voice)
target_include_directories(test_live PRIVATE game)
costate_live_states(test_live ${edited}/states.cpp)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/test_live_states.live/$<CONFIG>)
set(build "'${CMAKE_COMMAND}' --build '${CMAKE_BINARY_DIR}' --target test_live_states --config '$<CONFIG>'")
file(GENERATE OUTPUT ${folder}/paths.hpp CONTENT "
#define FIRST_FILES \"${CMAKE_CURRENT_SOURCE_DIR}/game/\"
#define EDITED_FILES \"${edited}/\"
#define MODULE_FILE \"${folder}/test_live_states.so\"
#define LINKED_MODULE \"$<TARGET_FILE:test_live_states>\"
#define BUILD_COMMAND \"${build}\"
")
target_include_directories(test_live PRIVATE ${folder})
