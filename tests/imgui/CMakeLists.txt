if(TARGET costate_saves)
    set(saving JSON LIBRARIES costate::saves)
    set(loads loads_test.cpp)
endif()
costate_add_test(test_imgui UNITY debugger_test.cpp ${loads} ${saving})
target_link_libraries(test_imgui PRIVATE costate::imgui costate_dear_imgui)
# The debugger reads this file, wherever the compiler was run.
set_tests_properties(test_imgui PROPERTIES WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
