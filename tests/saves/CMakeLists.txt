file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
costate_add_test(test_saves RULES SOURCES ${sources} LIBRARIES costate::saves)
