set(engine alarms.cpp arena.cpp bodies.cpp cancel.cpp commands.cpp core.cpp errors.cpp events.cpp
    fixed_step.cpp frames.cpp handles.cpp heap_check.cpp hooks.cpp input.cpp leaves.cpp
    lifetimes.cpp limits.cpp machine.cpp notices.cpp passes.cpp publish.cpp resumable.cpp runner.cpp
    scheduler.cpp slots.cpp strays.cpp tick.cpp transitions.cpp tree.cpp)
set(inspect inspect/chrome_trace.cpp inspect/diagram.cpp inspect/dot.cpp inspect/live_text.cpp
    inspect/live_tree.cpp inspect/mermaid.cpp inspect/text.cpp inspect/trace.cpp)

add_library(costate ${engine} ${inspect} rewind.cpp rewind_refusals.cpp testing.cpp)
add_library(costate::costate ALIAS costate)
target_include_directories(costate PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(costate PUBLIC cxx_std_20)
target_link_libraries(costate PUBLIC fmt::fmt)
costate_warnings(costate)

# As one unit the engine builds faster, and a tick's path is inlined across its files. The opt-in
# parts are units of their own, so a program links only those that it uses.
set_target_properties(costate PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${engine} PROPERTIES UNITY_GROUP engine)
set_source_files_properties(${inspect} PROPERTIES UNITY_GROUP inspect)

add_library(costate_rewind_check OBJECT rewind_check.cpp)
add_library(costate::rewind_check ALIAS costate_rewind_check)
set_target_properties(costate_rewind_check PROPERTIES EXPORT_NAME rewind_check)
target_link_libraries(costate_rewind_check PUBLIC costate)
costate_warnings(costate_rewind_check)
