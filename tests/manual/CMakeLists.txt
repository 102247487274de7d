costate_add_test(test_manual
    SOURCES tutorial_test.cpp guide_test.cpp groups_test.cpp sync_test.cpp tools_test.cpp
        combat_test.cpp player_test.cpp structure_test.cpp ecs_test.cpp
    LIBRARIES costate::rewind_check)
if(TARGET costate_sfml)
    target_link_libraries(test_manual PRIVATE costate::sfml)
    target_compile_definitions(test_manual PRIVATE COSTATE_MANUAL_HAS_SFML)
endif()

if(COSTATE_TEST_ENTT)
    find_package(EnTT 3 REQUIRED)
    costate_add_test(test_entt SOURCES ecs_test.cpp LIBRARIES EnTT::EnTT)
    target_compile_definitions(test_entt PRIVATE COSTATE_MANUAL_HAS_ENTT)
endif()

if(COSTATE_TEST_BOX2D)
    find_package(box2d 2.4 REQUIRED)
    costate_add_test(test_box2d SOURCES physics_test.cpp LIBRARIES box2d::box2d)
endif()

add_test(NAME manual_listings
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/Listings.cmake)

# The check must itself be able to fail.
function(add_refused_page name page message)
    set(root ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(WRITE ${root}/code.cpp "// listing: two\nint two = 2;\n// end listing\n")
    file(WRITE ${root}/README.md "${page}")
    add_test(NAME ${name}
        COMMAND ${CMAKE_COMMAND} -DROOT=${root} -P ${CMAKE_CURRENT_SOURCE_DIR}/Listings.cmake)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()

add_refused_page(manual_stale_listing
    "<!-- listing: code.cpp#two -->\n```cpp\nint two = 3;\n```\n" "a listing differs")
add_refused_page(manual_listing_without_source
    "```cpp\nint two = 2;\n```\n" "a listing has no source")
