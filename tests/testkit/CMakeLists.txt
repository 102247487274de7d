target_sources(test_tools PRIVATE testing_test.cpp)
