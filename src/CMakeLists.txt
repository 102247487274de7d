include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)
list(TRANSFORM costate_layers APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE engine CONFIGURE_DEPENDS ${patterns})
file(GLOB inspect CONFIGURE_DEPENDS diagram/*.cpp inspect/*.cpp)
file(GLOB debug CONFIGURE_DEPENDS debug/*.cpp)
set(rewind rewind/heap_check.cpp rewind/hooks.cpp rewind/owner_layouts.cpp rewind/quarantine.cpp
    rewind/refusals.cpp rewind/rewind.cpp)

add_library(costate ${engine} ${inspect} ${debug} ${rewind} testkit/testing.cpp)
add_library(costate::costate ALIAS costate)
target_include_directories(costate
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(costate PUBLIC cxx_std_20)
target_link_libraries(costate PUBLIC fmt::fmt)
costate_warnings(costate)
if(COSTATE_CHECK_INVARIANTS)
    target_compile_definitions(costate PRIVATE COSTATE_CHECK_INVARIANTS)
endif()

# For base/core_variables.hpp.
if(WIN32 AND BUILD_SHARED_LIBS)
    target_compile_definitions(costate INTERFACE $<BUILD_INTERFACE:COSTATE_CORE_IS_DLL>)
endif()

# g++ otherwise makes symbols that keep a plugin loaded for ever, so that its old code runs on after
# dlclose. The flag goes only to what can be part of a plugin, since clang's tools do not know it.
set(in_plugin $<BOOL:$<TARGET_PROPERTY:POSITION_INDEPENDENT_CODE>>)
target_compile_options(costate PUBLIC
    $<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,${in_plugin}>:-fno-gnu-unique>)

# A game's own code stays as its build has it. MSVC refuses /O2 beside the /RTC1 of a Debug build.
if(COSTATE_OPTIMISE_DEBUG AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    target_compile_options(costate PRIVATE $<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:-O2>)
endif()

# As one unit the engine builds faster, and a tick's path is inlined across its files. The opt-in
# parts are units of their own, so a program links only those that it uses.
set_target_properties(costate PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # In a unit of this size g++ would use up its budget for inlining before it came to that path.
    target_compile_options(costate PRIVATE --param=inline-unit-growth=200)
endif()
set_source_files_properties(${engine} PROPERTIES UNITY_GROUP engine)
set_source_files_properties(${inspect} PROPERTIES UNITY_GROUP inspect)
set_source_files_properties(${debug} PROPERTIES UNITY_GROUP debug)
set_source_files_properties(${rewind} PROPERTIES UNITY_GROUP rewind)

# Only a header, which the game compiles with its own Dear ImGui.
add_library(costate_imgui INTERFACE)
add_library(costate::imgui ALIAS costate_imgui)
set_target_properties(costate_imgui PROPERTIES EXPORT_NAME imgui)
target_link_libraries(costate_imgui INTERFACE costate)

add_library(costate_rewind_check OBJECT rewind/rewind_check.cpp)
add_library(costate::rewind_check ALIAS costate_rewind_check)
set_target_properties(costate_rewind_check PROPERTIES EXPORT_NAME rewind_check)
target_include_directories(costate_rewind_check PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(costate_rewind_check PUBLIC costate)
costate_warnings(costate_rewind_check)
