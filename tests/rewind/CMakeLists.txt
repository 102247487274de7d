costate_add_test(test_rewind SOURCES ownership_test.cpp rewind_test.cpp)

# A program of its own, since costate::rewind_check replaces the global operator new.
costate_add_test(test_rewind_check SOURCES rewind_check_test.cpp LIBRARIES costate::rewind_check)
