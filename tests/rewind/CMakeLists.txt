costate_add_test(test_rewind
    SOURCES heap_check_test.cpp idioms_test.cpp ownership_test.cpp quarantine_test.cpp
        rewind_test.cpp
    LIBRARIES costate::rewind_check)

# add_idioms(<name> <compiler options>)
function(add_idioms name)
    add_library(idioms_${name} OBJECT idioms.cpp)
    target_compile_definitions(idioms_${name} PRIVATE JUDGE=judge_${name})
    target_compile_options(idioms_${name} PRIVATE ${ARGN})
    target_link_libraries(idioms_${name} PRIVATE costate::costate)
    costate_warnings(idioms_${name})
    target_link_libraries(test_rewind PRIVATE idioms_${name})
endfunction()

add_idioms(optimised -O2 -DNDEBUG)
add_idioms(unoptimised -O0 -UNDEBUG)

# A program of its own, since it has its own operator new.
costate_add_test(test_rewind_hooks SOURCES hooks_test.cpp)
