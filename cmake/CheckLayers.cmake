# cmake -DSOURCES=<a folder like src/> -P CheckLayers.cmake
# Fails if a file includes a header of a later layer, or of an opt-in part other than its own, or if
# a layer below the waits includes a public object's header, or if the core names a kind of object.

cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/Layers.cmake)
list(FIND costate_layers waits first_with_public_headers)
list(FIND costate_layers objects first_with_objects)

file(GLOB_RECURSE files RELATIVE ${SOURCES} ${SOURCES}/*.cpp ${SOURCES}/*.hpp)
if(NOT files)
    message(FATAL_ERROR "There are no sources in '${SOURCES}'.")
endif()

foreach(file IN LISTS files)
    string(REGEX MATCH "^[^/]*" folder ${file})
    list(FIND costate_layers ${folder} rank)
    file(STRINGS ${SOURCES}/${file} objects REGEX "Mailbox|Semaphore|Property|Input")
    if(objects AND rank GREATER -1 AND rank LESS first_with_objects)
        message(SEND_ERROR "${file} may not name a kind of object: that belongs in objects/.")
    endif()
    file(STRINGS ${SOURCES}/${file} includes REGEX "^#include (\"[a-z_]+/|<costate/[a-z_]+\\.hpp)")
    foreach(line IN LISTS includes)
        if(line MATCHES "\"([a-z_]+)/")
            list(FIND costate_layers ${CMAKE_MATCH_1} used)
            if(CMAKE_MATCH_1 STREQUAL folder OR (used GREATER -1 AND (rank EQUAL -1 OR used LESS rank)))
                continue()
            elseif(CMAKE_MATCH_1 STREQUAL "saves" AND folder STREQUAL "live")
                continue()
            elseif(CMAKE_MATCH_1 STREQUAL "diagram" AND folder MATCHES "^(inspect|graph)$")
                continue()
            endif()
        elseif(rank EQUAL -1 OR rank GREATER_EQUAL first_with_public_headers
               OR line MATCHES "/(duration|error|transition)\\.hpp")
            continue()
        endif()
        message(SEND_ERROR "${file} may not have ${line}: see the layers in docs/architecture.md.")
    endforeach()
endforeach()
