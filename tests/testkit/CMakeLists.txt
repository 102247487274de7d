costate_add_test(test_testkit SOURCES testing_test.cpp)
