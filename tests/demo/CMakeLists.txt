add_compile_definitions(TRANSCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/transcripts"
    VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/version1")

costate_add_test(demo_test JSON COST 3
    UNITY characters_test.cpp garden_test.cpp play_test.cpp rewind_test.cpp saves_test.cpp
        version1_test.cpp
    LIBRARIES costate_demo_game costate::rewind_check)

# A program of its own, because unoptimised test code would give the whole program its slow copies
# of the JSON library's functions.
costate_add_test(demo_marks_test OPTIMISED COST 3
    SOURCES marks_test.cpp
    LIBRARIES costate_demo_game costate::rewind_check)
target_compile_definitions(demo_marks_test PRIVATE
    OPTIMISED=$<CONFIG:Release,RelWithDebInfo,MinSizeRel>)

# A program of its own, because the keep's states share names with those of other scenes.
costate_add_test(demo_keep_test
    SOURCES keep_test.cpp
    LIBRARIES costate_demo_game)

# Holds the starter game to the project's warnings and lint. tests/consumer/check plays it.
if(TARGET costate_sfml)
    add_library(starter_compiles OBJECT ${PROJECT_SOURCE_DIR}/demo/starter/main.cpp)
    target_link_libraries(starter_compiles PRIVATE costate::sfml)
    target_compile_definitions(starter_compiles PRIVATE FONT_FILE="font.ttf")
    costate_skip_optimising(starter_compiles)
    costate_warnings(starter_compiles)
endif()
# Its options are only linted here.
if(TARGET costate_sfml AND TARGET costate_dear_imgui)
    add_library(starter_options OBJECT EXCLUDE_FROM_ALL
        ${PROJECT_SOURCE_DIR}/demo/starter/main.cpp ${PROJECT_SOURCE_DIR}/demo/starter/debugger/window.cpp)
    target_link_libraries(starter_options PRIVATE costate::sfml costate::saves costate_dear_imgui)
    target_compile_definitions(starter_options PRIVATE FONT_FILE="font.ttf" WITH_SAVES WITH_DEBUGGER)
endif()

if(UNIX AND TARGET costate-demo)
    foreach(name program window)
        add_test(NAME demo_${name}_test
            COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh $<TARGET_FILE:costate-demo>)
    endforeach()
    set_tests_properties(demo_program_test PROPERTIES LABELS shell TIMEOUT 600)
    set_tests_properties(demo_window_test PROPERTIES
        LABELS display TIMEOUT 600 SKIP_RETURN_CODE 77 COST 15)
endif()

if(COSTATE_BUILD_FUZZER)
    set(play ${PROJECT_SOURCE_DIR}/demo/play)
    add_executable(script_fuzzer script_fuzzer.cpp ${play}/files.cpp ${play}/script.cpp ${play}/time.cpp)
    target_include_directories(script_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/demo)
    target_include_directories(script_fuzzer SYSTEM PRIVATE ${COSTATE_UTFCPP_DIR})
    target_compile_features(script_fuzzer PRIVATE cxx_std_20)
    target_compile_options(script_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_link_options(script_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
    target_link_libraries(script_fuzzer PRIVATE fmt::fmt)
    costate_warnings(script_fuzzer)
endif()
