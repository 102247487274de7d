if(NOT TARGET cxxopts::cxxopts)
    find_package(cxxopts 3 QUIET)
endif()
# The name of utfcpp's CMake target differs between its versions, so this finds its header.
find_path(COSTATE_UTFCPP_DIR utf8/checked.h PATH_SUFFIXES utf8cpp)
if(NOT TARGET cxxopts::cxxopts OR NOT COSTATE_UTFCPP_DIR)
    message(FATAL_ERROR
        "The demo needs cxxopts 3 and utfcpp. Install them (libcxxopts-dev and libutfcpp-dev on "
        "Debian), add their folders to CMAKE_PREFIX_PATH, or build without the demo with "
        "-DCOSTATE_BUILD_DEMO=OFF.")
endif()

# The characters, their worlds and the headless play. Nothing here knows of SFML.
add_library(costate_demo_game STATIC
    arena/arena_scene.cpp
    arena/duelist.cpp
    arena/orc.cpp
    common/transcript.cpp
    garden/bomb.cpp
    garden/flytrap.cpp
    garden/garden.cpp
    garden/garden_scene.cpp
    garden/player.cpp
    heroine/heroine.cpp
    keep/boss.cpp
    keep/fighter.cpp
    keep/guard.cpp
    keep/hero.cpp
    keep/hit_stop.cpp
    keep/hitbox.cpp
    keep/hourglass.cpp
    keep/keep.cpp
    keep/menu.cpp
    keep/story.cpp
    knight/combat.cpp
    knight/dummy.cpp
    knight/movement.cpp
    play/catalogue.cpp
    play/files.cpp
    play/options.cpp
    play/script.cpp
    play/session.cpp
    play/time.cpp
    swarm/swarm_scene.cpp)
target_include_directories(costate_demo_game PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(costate_demo_game SYSTEM PRIVATE ${COSTATE_UTFCPP_DIR})
target_link_libraries(costate_demo_game PUBLIC costate::saves PRIVATE cxxopts::cxxopts)
costate_warnings(costate_demo_game)
# Most of each file's compile time goes on the same headers.
set(as_one_unit UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(costate_demo_game PROPERTIES ${as_one_unit} UNITY_BUILD_MODE GROUP)
get_target_property(game_sources costate_demo_game SOURCES)
set_source_files_properties(${game_sources} PROPERTIES UNITY_GROUP game)

# Only these read the JSON library's header, which a change to a character's states then spares.
set(saving_sources play/saver.cpp play/scene_saves.cpp play/version1.cpp)
target_sources(costate_demo_game PRIVATE ${saving_sources})
set_source_files_properties(${saving_sources} PROPERTIES UNITY_GROUP saving)

if(NOT COSTATE_BUILD_DEMO)
    return()
endif()

add_executable(costate-demo
    main.cpp
    view/arena_view.cpp
    view/canvas.cpp
    view/controls.cpp
    view/display.cpp
    view/figure.cpp
    view/font.cpp
    view/garden_view.cpp
    view/heroine_view.cpp
    view/keep_cast.cpp
    view/keep_grounds.cpp
    view/keep_overlay.cpp
    view/keep_view.cpp
    view/knight_view.cpp
    view/pen.cpp
    view/picture.cpp
    view/swarm_view.cpp
    view/window.cpp)
target_link_libraries(costate-demo PRIVATE
    costate_demo_game costate::rewind_check costate::sfml ${CMAKE_DL_LIBS})
costate_warnings(costate-demo)
set_target_properties(costate-demo PROPERTIES ${as_one_unit})

if(TARGET costate_dear_imgui)
    target_sources(costate-demo PRIVATE view/debug_view.cpp view/imgui_canvas.cpp)
    target_link_libraries(costate-demo PRIVATE costate::imgui costate_dear_imgui)
else()
    target_sources(costate-demo PRIVATE view/no_debug_view.cpp)
endif()

add_subdirectory(live)
