set(compile ${CMAKE_CXX_COMPILER} -I${PROJECT_SOURCE_DIR}/include)
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
get_target_property(fmt_folders fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
if(fmt_folders)
    list(TRANSFORM fmt_folders PREPEND -I)
    list(APPEND flags ${fmt_folders})
endif()
list(APPEND compile ${flags})
if(MSVC)
    list(APPEND compile /nologo /Zs /EHsc)
    set(cxx17 /std:c++17)
    set(cxx20 /std:c++20)
else()
    list(APPEND compile -fsyntax-only -fdiagnostics-color=never -Werror=unused-result
        -Werror=unused-value)
    set(cxx17 -std=c++17)
    set(cxx20 -std=c++20)
endif()
if(CMAKE_OSX_SYSROOT)
    list(APPEND compile -isysroot ${CMAKE_OSX_SYSROOT})
endif()

set(misuse ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp)
set(mistakes ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp)
set(header ${CMAKE_CURRENT_SOURCE_DIR}/only_the_header.cpp)

# Most of each run would go on the same header. g++ takes a precompiled one in place of a header
# that it is told to include.
set(precompiled "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/precompiled)
    set(output ${folder}/costate/costate.hpp.gch)
    file(MAKE_DIRECTORY ${folder}/costate)
    set(precompile ${compile})
    list(REMOVE_ITEM precompile -fsyntax-only)
    add_custom_command(OUTPUT ${output}
        COMMAND ${precompile} ${cxx20} -x c++-header -MD -MF ${output}.d -MT ${output} -o ${output}
            ${PROJECT_SOURCE_DIR}/include/costate/costate.hpp -w
        DEPFILE ${output}.d
        VERBATIM)
    add_custom_target(compile_errors_header ALL DEPENDS ${output})
    set(precompiled -iquote ${folder} -include costate/costate.hpp)
endif()

function(compiles name)
    add_test(NAME compiles_${name} COMMAND ${compile} ${ARGN})
    set_tests_properties(compiles_${name} PROPERTIES LABELS compile)
endfunction()

function(rejects name expected)
    set(command ${compile} ${ARGN})
    add_test(NAME rejects_${name}
        COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${command}" "-DEXPECTED=${expected}"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/FirstError.cmake)
    set_tests_properties(rejects_${name} PROPERTIES LABELS compile)
endfunction()

function(rejects_misuse name expected)
    string(TOUPPER ${name} macro)
    rejects(${name} "${expected}" ${cxx20} ${precompiled} -D${macro} ${misuse})
endfunction()

function(rejects_each name source)
    set(command ${compile} ${cxx20} -DMISTAKES ${ARGN})
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        list(APPEND command -ferror-limit=0)
    endif()
    add_test(NAME rejects_${name}
        COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${command}" -DSOURCE=${source}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/EachError.cmake)
    set_tests_properties(rejects_${name} PROPERTIES LABELS compile)
endfunction()

compiles(correct_twins ${cxx20} ${precompiled} ${misuse})
rejects_misuse(await_number "a number has no unit.*co_await 500ms")
rejects_misuse(await_foreign "co_await takes a duration.*poll it with until")
rejects_misuse(await_named "is used once.*co_await std::move")
rejects_misuse(yield_task "co_yield takes the next state.*co_await for a Task")
rejects_misuse(yield_named "co_yield takes the next state.*std::move for a named State")
rejects_misuse(tick_number "a number has no unit.*tick.16ms")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    rejects_misuse(temporary_lambda "destroys a temporary lambda.*Name the lambda first")
else()
    compiles(temporary_lambda ${cxx20} -DTEMPORARY_LAMBDA ${misuse})
endif()

compiles(twins_of_mistakes ${cxx20} ${mistakes})
compiles(only_the_header ${cxx20} ${header})
rejects(cxx17 "costate needs C..20: compile with -std=c..20" ${cxx17} ${header})

if(NOT MSVC)
    rejects_each(mistakes ${mistakes})
    if(TARGET costate_saves)
        get_target_property(folders nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
        list(TRANSFORM folders PREPEND -I)
        rejects_each(saves ${CMAKE_CURRENT_SOURCE_DIR}/saves.cpp ${folders})
        set(check ${cxx20} ${folders} -x c++ ${PROJECT_SOURCE_DIR}/include/costate/detail/json_check.hpp)
        rejects(json_version "another version of nlohmann_json"
            -DCOSTATE_DETAIL_JSON_VERSION=39900 -w ${check})
        rejects(json_diagnostics "another value of JSON_DIAGNOSTICS"
            -DCOSTATE_DETAIL_JSON_CHECK -DJSON_DIAGNOSTICS=1 -w ${check})
    endif()
    rejects(no_coroutine_header "costate needs the standard header <coroutine>"
        ${cxx20} -nostdinc++ ${header})
    foreach(name IN ITEMS discard_wait discard_state discard_machine)
        rejects_misuse(${name} "ignoring return.*nodiscard")
    endforeach()
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
    set(dangling ${CMAKE_CURRENT_SOURCE_DIR}/dangling.cpp)
    set(as_errors -Werror=return-stack-address -Werror=dangling)
    compiles(twins_of_dangling ${cxx20} ${as_errors} ${dangling})
    rejects_each(dangling ${dangling} ${as_errors})
endif()

add_test(NAME rejects_quick_tests_option
    COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B quick_tests_option -G ${CMAKE_GENERATOR}
        -DCOSTATE_QUICK_TESTS=ON)
set_tests_properties(rejects_quick_tests_option PROPERTIES LABELS compile
    PASS_REGULAR_EXPRESSION "CMake Error.*COSTATE_OPTIMISE_TESTS")
