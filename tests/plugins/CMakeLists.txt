# The library is compiled once more, unoptimised, and linked both statically and as a shared library.
get_target_property(sources costate SOURCES)
set(library_sources)
foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
    list(APPEND library_sources ${source})
endforeach()
list(FILTER library_sources EXCLUDE REGEX /src/testkit/)

add_library(plugins_headers INTERFACE)
target_include_directories(plugins_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(plugins_headers INTERFACE cxx_std_20)
# Without the option that costate gives a plugin, g++'s would never be unloaded.
target_compile_options(plugins_headers INTERFACE -O0 $<TARGET_PROPERTY:costate,INTERFACE_COMPILE_OPTIONS>)
target_link_libraries(plugins_headers INTERFACE fmt::fmt)

add_library(plugins_engine OBJECT ${library_sources})
target_include_directories(plugins_engine PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(plugins_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(plugins_states OBJECT plugin.cpp)
costate_warnings(plugins_states)
foreach(objects IN ITEMS plugins_engine plugins_states)
    target_link_libraries(${objects} PRIVATE plugins_headers)
    set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()

# add_host_and_plugin(<name> <STATIC or SHARED>)
# Both link a library of that type, and the host is the test <name>_test.cpp.
function(add_host_and_plugin name type)
    add_library(${name}_costate ${type} $<TARGET_OBJECTS:plugins_engine>)
    target_link_libraries(${name}_costate PUBLIC plugins_headers)
    add_library(${name}_plugin MODULE $<TARGET_OBJECTS:plugins_states>)
    target_link_libraries(${name}_plugin PRIVATE ${name}_costate)

    add_executable(test_${name} ${name}_test.cpp)
    target_link_libraries(test_${name} PRIVATE costate_catch ${name}_costate ${CMAKE_DL_LIBS})
    target_compile_definitions(test_${name} PRIVATE PLUGIN_PATH="$<TARGET_FILE:${name}_plugin>")
    add_dependencies(test_${name} ${name}_plugin)
    costate_warnings(test_${name})
    add_test(NAME test_${name} COMMAND test_${name} --warn NoAssertions)
endfunction()

add_host_and_plugin(two_copies STATIC)
add_host_and_plugin(one_copy SHARED)
# A sanitizer has clang export all of a program's symbols, and the plugin would use the host's copy.
target_link_options(two_copies_plugin PRIVATE LINKER:-Bsymbolic)

# This host shares no symbol of its own, and its linker merges functions that are alike.
target_sources(test_one_copy PRIVATE other_data.cpp)
set_target_properties(test_one_copy PROPERTIES CXX_VISIBILITY_PRESET hidden)
include(CheckLinkerFlag)
check_linker_flag(CXX "-fuse-ld=lld;LINKER:--icf=all" COSTATE_LINKER_FOLDS)
if(COSTATE_LINKER_FOLDS)
    target_compile_options(test_one_copy PRIVATE -ffunction-sections)
    target_link_options(test_one_copy PRIVATE -fuse-ld=lld LINKER:--icf=all)
endif()
