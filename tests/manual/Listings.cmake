# Checks that each C++ listing in the README and docs/ is the text of a file that the tests run.
#
#   cmake -P tests/manual/Listings.cmake                 fail if a listing differs or has no source
#   cmake -DREWRITE=ON -P tests/manual/Listings.cmake    copy the sources into the pages
#
# The line above a listing names its source, in one of two ways:
#
#   <!-- listing: path#name -->    the lines between `// listing: name` and `// end listing`
#   <!-- listing: path -->         the body of the file's first namespace
#
# C++ is full of semicolons and brackets, so no text here is ever treated as a CMake list.
cmake_minimum_required(VERSION 3.21)

if(NOT DEFINED ROOT)
    get_filename_component(ROOT "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
endif()

function(read_text path out)
    file(READ "${ROOT}/${path}" text)
    string(REPLACE "\r\n" "\n" text "${text}")
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Sets `before` and `after` to the text on either side of the first `separator`.
function(split text separator problem)
    string(FIND "${text}" "${separator}" at)
    if(at EQUAL -1)
        message(FATAL_ERROR "${page}: ${problem}")
    endif()
    string(SUBSTRING "${text}" 0 ${at} head)
    string(LENGTH "${separator}" length)
    math(EXPR at "${at} + ${length}")
    string(SUBSTRING "${text}" ${at} -1 tail)
    set(before "${head}" PARENT_SCOPE)
    set(after "${tail}" PARENT_SCOPE)
endfunction()

function(read_listing source out)
    string(REGEX MATCH "^([^#]*)#?(.*)$" whole "${source}")
    set(path "${CMAKE_MATCH_1}")
    set(name "${CMAKE_MATCH_2}")
    if(NOT EXISTS "${ROOT}/${path}")
        message(FATAL_ERROR "${page}: there is no file ${path}")
    endif()
    read_text("${path}" code)

    if(name STREQUAL "")
        split("${code}" "\nnamespace " "${path} has no namespace")
        split("${after}" "{\n" "${path} has no namespace")
        split("${after}" "\n} // namespace" "the namespace in ${path} has no end")
    else()
        split("${code}" "// listing: ${name}\n" "${path} has no `// listing: ${name}`")
        split("${after}" "// end listing" "${source} has no `// end listing`")
    endif()

    string(REGEX MATCH "^ +" indent "${before}")
    string(REPLACE "\n${indent}" "\n" code "\n${before}")
    string(STRIP "${code}" code)
    set(${out} "${code}" PARENT_SCOPE)
endfunction()

set(fence "```")
set(opening "${fence}([cC](pp|PP|xx|\\+\\+))[^\n]*\n")
set(count 0)

file(GLOB pages RELATIVE "${ROOT}" "${ROOT}/README.md" "${ROOT}/docs/*.md")
foreach(page IN LISTS pages)
    read_text("${page}" original)
    set(rest "${original}")
    set(rewritten "")

    while(rest MATCHES "${opening}")
        set(first_line "${CMAKE_MATCH_0}")
        split("${rest}" "${first_line}" "")
        string(APPEND rewritten "${before}${first_line}")
        if(NOT before MATCHES "<!-- listing: ([^ \n]+) -->\n$")
            string(REGEX MATCH "^[^\n]+" start "${after}")
            message(FATAL_ERROR "${page}: a listing has no source. Put "
                "`<!-- listing: path#name -->` on the line above the one that starts: ${start}")
        endif()
        set(source "${CMAKE_MATCH_1}")

        read_listing("${source}" code)
        split("${after}" "${fence}" "the listing of ${source} has no closing fence")
        if(NOT REWRITE AND NOT before STREQUAL "${code}\n")
            message(SEND_ERROR "${page}: a listing differs from ${source}. To update it, run "
                "cmake -DREWRITE=ON -P tests/manual/Listings.cmake")
        endif()
        string(APPEND rewritten "${code}\n${fence}")
        set(rest "${after}")
        math(EXPR count "${count} + 1")
    endwhile()

    if(REWRITE AND NOT "${rewritten}${rest}" STREQUAL original)
        file(WRITE "${ROOT}/${page}" "${rewritten}${rest}")
        message(STATUS "Rewrote ${page}")
    endif()
endforeach()

if(count EQUAL 0)
    message(FATAL_ERROR "There are no listings under ${ROOT}")
endif()
message(STATUS "Read ${count} listings")
