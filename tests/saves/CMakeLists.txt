file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
costate_add_test(test_saves RULES SOURCES ${sources} LIBRARIES costate::saves)
target_include_directories(test_saves PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_saves PRIVATE
    COSTATE_VERSION1_SAVES="${CMAKE_CURRENT_SOURCE_DIR}/version1")
