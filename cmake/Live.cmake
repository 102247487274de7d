# costate_live_states(<game> <source>... [PRECOMPILE <header>...])
#
# Builds the sources as the module <game>_states, which a Reloader in the executable <game> loads.
# They are compiled with the game's include folders, macros and options, but unoptimised. The module
# links nothing and takes all from the running game, so there is never a second copy of costate.
#   PRECOMPILE  Other headers that the states include and that seldom change.
#
# With COSTATE_LIVE_RELOAD off, or where reloading is not supported, the sources are simply the game's.

option(COSTATE_LIVE_RELOAD "Reload the files of costate_live_states. Turn it off to ship a game" ON)

function(costate_live_states game)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" PRECOMPILE)
    set(sources ${arg_UNPARSED_ARGUMENTS})
    set(type "")
    if(TARGET ${game})
        get_target_property(type ${game} TYPE)
    endif()
    set(reloads ${COSTATE_LIVE_RELOAD})
    if(reloads AND NOT (CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles"))
        message(STATUS "costate reloads states only on Linux, so ${game} has them linked in")
        set(reloads OFF)
    endif()
    if(NOT sources OR NOT type OR (reloads AND NOT type STREQUAL "EXECUTABLE"))
        message(FATAL_ERROR "costate_live_states takes the game's executable and then its files of "
            "states, as in costate_live_states(game states.cpp). Call it after add_executable.")
    endif()
    if(NOT reloads)
        target_sources(${game} PRIVATE ${sources})
        set_property(TARGET ${game} APPEND PROPERTY LINK_LIBRARIES costate::saves)
        return()
    endif()

    set(module ${game}_states)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${module}.live/$<CONFIG>)
    add_library(${module} MODULE ${sources})
    set_target_properties(${module} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${folder} UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF
        LINK_LIBRARIES "")
    foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
        set_property(TARGET ${module} PROPERTY ${property} $<TARGET_PROPERTY:${game},${property}>)
    endforeach()
    target_compile_features(${module} PRIVATE cxx_std_20)
    target_compile_options(${module} PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    target_precompile_headers(${module} PRIVATE <costate/live_states.hpp> ${arg_PRECOMPILE})
    # A static fmt hides its symbols.
    if(TARGET fmt::fmt)
        get_target_property(fmt_type fmt::fmt TYPE)
        if(fmt_type STREQUAL "STATIC_LIBRARY")
            target_compile_definitions(${module} PRIVATE FMT_HEADER_ONLY)
        endif()
    endif()

    # This suits a game that uses either signature of target_link_libraries.
    set_property(TARGET ${game} APPEND PROPERTY LINK_LIBRARIES costate::live)
    target_compile_definitions(${game} PRIVATE COSTATE_LIVE_RELOAD)
    add_dependencies(${game} ${module})
    # The two must share their inline variables, and the states may use any part of costate.
    set_target_properties(${game} ${module} PROPERTIES
        CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
    set_target_properties(${game} PROPERTIES ENABLE_EXPORTS ON)
    get_target_property(costate_type costate::costate TYPE)
    if(costate_type STREQUAL "STATIC_LIBRARY")
        target_link_options(${game} PRIVATE
            "SHELL:-Wl,--whole-archive \"$<TARGET_FILE:costate::costate>\" -Wl,--no-whole-archive")
    endif()

    foreach(target IN ITEMS ${game} ${module})
        set(settings ${folder}/${target}.cmake)
        set(libraries "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},COSTATE_LIVE_OBJECTS>>")
        file(GENERATE OUTPUT ${settings} CONTENT "
set(binary [==[$<TARGET_FILE:${target}>]==])
set(is_module $<STREQUAL:${target},${module}>)
set(module [==[${folder}/${module}.so]==])
set(module_target ${module})
set(objects [==[$<TARGET_OBJECTS:${target}>;${libraries}]==])
set(system_folders [==[${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}]==])
set(build_folder [==[${CMAKE_BINARY_DIR}]==])
set(config [==[$<CONFIG>]==])
set(generator [==[${CMAKE_GENERATOR}]==])
set(build_tool [==[${CMAKE_MAKE_PROGRAM}]==])
set(nm [==[${CMAKE_NM}]==])
set(list_file [==[${CMAKE_CURRENT_LIST_FILE}]==])
")
        add_custom_command(TARGET ${target} POST_BUILD VERBATIM
            COMMAND ${CMAKE_COMMAND} -DSETTINGS=${settings} -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LiveSeal.cmake)
    endforeach()

    # The game may get more libraries later. Imported ones are known only in their own folder.
    foreach(directory IN ITEMS ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_SOURCE_DIR})
        cmake_language(EVAL CODE
            "cmake_language(DEFER DIRECTORY [==[${directory}]==] CALL costate_live_follow ${game} ${module})")
    endforeach()
endfunction()

# Notes the objects of all the game's own libraries, since their headers are the game's too, and
# gives the module the game's standard and system headers.
function(costate_live_follow game module)
    foreach(property IN ITEMS CXX_STANDARD CXX_EXTENSIONS)
        get_property(value TARGET ${game} PROPERTY ${property})
        if(NOT "${value}" STREQUAL "")
            set_property(TARGET ${module} PROPERTY ${property} ${value})
        endif()
    endforeach()

    set(objects "")
    set(seen "")
    set(left ${game})
    while(NOT "${left}" STREQUAL "")
        list(POP_FRONT left library)
        # As in $<LINK_ONLY:sound>.
        string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" library "${library}")
        if(NOT TARGET "${library}" OR library IN_LIST seen)
            continue()
        endif()
        list(APPEND seen ${library})
        foreach(property IN ITEMS TYPE IMPORTED LINK_LIBRARIES INTERFACE_LINK_LIBRARIES
                PRECOMPILE_HEADERS_REUSE_FROM)
            get_property(its_${property} TARGET ${library} PROPERTY ${property})
        endforeach()
        list(APPEND left ${its_LINK_LIBRARIES} ${its_INTERFACE_LINK_LIBRARIES}
            ${its_PRECOMPILE_HEADERS_REUSE_FROM})
        set(system INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
        if(its_IMPORTED)
            set(system INTERFACE_INCLUDE_DIRECTORIES)
        elseif(NOT its_TYPE STREQUAL "INTERFACE_LIBRARY" AND NOT library STREQUAL game
                AND NOT library MATCHES "^costate(::|$)")
            list(APPEND objects $<TARGET_OBJECTS:${library}>)
        endif()
        get_property(folders TARGET ${library} PROPERTY ${system})
        if(folders)
            target_include_directories(${module} SYSTEM PRIVATE "${folders}")
        endif()
    endwhile()
    set_property(TARGET ${game} PROPERTY COSTATE_LIVE_OBJECTS ${objects})
endfunction()
