# cmake -DCHECK=<CheckLayers.cmake> -DTREE=<a scratch folder> -P BadTree.cmake
# Writes a small tree that breaks each rule once, and fails unless the check names just those files.

cmake_minimum_required(VERSION 3.21)

file(WRITE ${TREE}/base/later_layer.cpp "#include \"run/runner.hpp\"\n")
file(WRITE ${TREE}/inspect/other_part.cpp "#include \"rewind/refusals.hpp\"\n")
file(WRITE ${TREE}/memory/public_object.hpp "#include <costate/scheduler.hpp>\n")
file(WRITE ${TREE}/run/opt_in_part.cpp "#include \"inspect/text.hpp\"\n")
file(WRITE ${TREE}/schedule/object.cpp "struct MailboxData;\n")
file(WRITE ${TREE}/run/allowed.cpp
    "#include \"base/bits.hpp\"\n#include \"run/runner.hpp\"\n#include <costate/machine.hpp>\n")
set(expected
    base/later_layer.cpp inspect/other_part.cpp memory/public_object.hpp run/opt_in_part.cpp
    schedule/object.cpp)

execute_process(COMMAND ${CMAKE_COMMAND} -DSOURCES=${TREE} -P ${CHECK}
    RESULT_VARIABLE status ERROR_VARIABLE errors)
string(REGEX MATCHALL "[a-z_/]+\\.[ch]pp may not" named "${errors}")
list(TRANSFORM named REPLACE " may not" "")
if(status EQUAL 0 OR NOT named STREQUAL expected)
    message(FATAL_ERROR "The check should refuse ${expected}. It gave ${status}:\n${errors}")
endif()
