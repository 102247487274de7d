costate_add_test(test_inspect UNITY journal_test.cpp show_test.cpp SOURCES inspect_test.cpp labels_test.cpp)

add_library(formats_without_warning OBJECT formats_without_warning.cpp)
target_link_libraries(formats_without_warning PRIVATE costate::costate)
costate_warnings(formats_without_warning)
if(NOT MSVC)
    target_compile_options(formats_without_warning PRIVATE -O3 -UNDEBUG)
endif()

add_executable(exporter exporter.cpp)
target_link_libraries(exporter PRIVATE costate::costate)
costate_warnings(exporter)
if(NOT MSVC)
    target_compile_options(exporter PRIVATE -O0 -g)
endif()

foreach(reader IN ITEMS dot jq gdb)
    add_test(NAME read_by_${reader}
        COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/read_by.sh ${reader} $<TARGET_FILE:exporter>)
    set_tests_properties(read_by_${reader} PROPERTIES LABELS shell SKIP_RETURN_CODE 77)
endforeach()
