file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
costate_add_test(test_saves_exactness JSON COST 5 UNITY ${sources} LIBRARIES costate::saves)
