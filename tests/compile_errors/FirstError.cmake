# Runs the command in COMPILE, and passes if it fails and its first error matches EXPECTED.
set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
if(status EQUAL 0)
    message(FATAL_ERROR "This compiled, and must not.\n${log}")
endif()

string(REGEX MATCH "error[: ][^\n]*" first_error "${log}")
if(NOT first_error MATCHES "${EXPECTED}")
    message(FATAL_ERROR "The first error does not match '${EXPECTED}'.\n${log}")
endif()
