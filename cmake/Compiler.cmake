# How costate's own targets are compiled. Nothing here reaches a project that uses costate.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
    endif()
    if(NOT DEFINED CMAKE_CXX_STANDARD)
        set(CMAKE_CXX_STANDARD 20)
    endif()
    set(CMAKE_CXX_EXTENSIONS OFF)
    # Windows looks for a program's DLLs beside it.
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

# Only functions cross the edge of a DLL, so it needs no export macros.
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
set(CMAKE_CXX_VISIBILITY_PRESET default)
# There are no modules to scan for.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Turns on the project's warnings for the sources of `target` alone.
function(costate_warnings target)
    if(MSVC)
        set(warnings /W4 /permissive-)
        set(as_errors /WX)
    else()
        set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
        set(as_errors -Werror)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # In a unity build g++ takes each source for a header, and so objects to a lambda in a
        # coroutine's frame.
        list(APPEND warnings -Wno-subobject-linkage)
        # The engine links objects on the stack into the scheduler, and their destructors unlink
        # them. When it optimises, g++ sees the first and not the second.
        if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
            list(APPEND warnings -Wno-dangling-pointer)
        endif()
        # g++ 12 sees an impossible overlap in `"text" + std::string{...}` when it optimises.
        if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
            list(APPEND warnings -Wno-restrict)
        endif()
    endif()
    # Catch2's macros use __COUNTER__, which clang 22 reports as an extension.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
        list(APPEND warnings -Wno-c2y-extensions)
    endif()
    target_compile_options(${target} PRIVATE ${warnings})
    if(COSTATE_WARNINGS_AS_ERRORS)
        target_compile_options(${target} PRIVATE ${as_errors})
    endif()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/WarnAboutGcc12.cmake)
