file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
# The others each have a game of their own, whose names would clash with these.
set(together ${sources})
list(FILTER together INCLUDE REGEX "/(format|hazards|marks|replay|rules)_test\\.cpp$")
list(REMOVE_ITEM sources ${together})
costate_add_test(test_saves JSON COST 5
    UNITY ${together}
    SOURCES ${sources} ../random_programs/heap.cpp
    LIBRARIES costate::saves)
target_compile_definitions(test_saves PRIVATE
    COSTATE_VERSION1_SAVES="${CMAKE_CURRENT_SOURCE_DIR}/version1")
# To fail the allocations of an arena.
target_include_directories(test_saves PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_subdirectory(exactness)

if(COSTATE_BUILD_FUZZER)
    # It has its own copy of the library of saves, which reports its coverage.
    get_target_property(library_sources costate_saves SOURCES)
    add_executable(load_fuzzer load_fuzzer.cpp ${library_sources})
    set_target_properties(load_fuzzer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    set_source_files_properties(load_fuzzer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(load_fuzzer PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(load_fuzzer PRIVATE
        $<TARGET_PROPERTY:costate_saves,COMPILE_DEFINITIONS>)
    target_compile_options(load_fuzzer PRIVATE
        -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp)
    target_link_options(load_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
    target_link_libraries(load_fuzzer PRIVATE costate::costate nlohmann_json::nlohmann_json)
    costate_warnings(load_fuzzer)
endif()
