find_package(benchmark 1.7 REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(luajit REQUIRED IMPORTED_TARGET luajit)

# The MSM of Boost 1.74 is not valid C++20.
add_library(costate_bench_msm OBJECT crowd_msm.cpp)
set_target_properties(costate_bench_msm PROPERTIES CXX_STANDARD 17)
target_link_libraries(costate_bench_msm PRIVATE benchmark::benchmark Boost::headers)
costate_warnings(costate_bench_msm)

add_executable(costate-bench
    characters_costate.cpp
    comparison.cpp
    compile_time.cpp
    crowd_bare.cpp
    crowd_costate.cpp
    crowd_lua.cpp
    crowd_switch.cpp
    crowd_virtual.cpp
    debugger.cpp
    heroine_virtual.cpp
    holds.cpp
    instructions.cpp
    knight_virtual.cpp
    main.cpp
    memory.cpp
    realistic.cpp
    realistic_costate.cpp
    realistic_virtual.cpp
    rewind.cpp
    roster.cpp
    saves.cpp
    scaling.cpp
    script.cpp
    session.cpp
    stalls.cpp
    states.cpp
    sync.cpp
    threads.cpp
    three_states.cpp
    trial.cpp
    waits.cpp
    waits_costate.cpp
    waits_virtual.cpp
    wide_all.cpp
    world.cpp)
# The demo's characters need no SFML, so the benchmark builds without the rest of the demo.
set(demo ${PROJECT_SOURCE_DIR}/demo)
target_sources(costate-bench PRIVATE
    ${demo}/heroine/heroine.cpp ${demo}/knight/combat.cpp ${demo}/knight/movement.cpp)
target_include_directories(costate-bench PRIVATE ${demo})
target_link_libraries(costate-bench PRIVATE
    costate::imgui costate_dear_imgui
    costate::saves costate_bench_msm benchmark::benchmark PkgConfig::luajit Threads::Threads)
set(compiler
    COSTATE_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>")
target_compile_definitions(costate-bench PRIVATE
    ${compiler}
    COSTATE_BENCH_CXX="${CMAKE_CXX_COMPILER}"
    COSTATE_BENCH_INCLUDE="${PROJECT_SOURCE_DIR}/include"
    COSTATE_BENCH_LUA="${CMAKE_CURRENT_SOURCE_DIR}/crowd.lua"
    COSTATE_BENCH_THREE_STATES="${CMAKE_CURRENT_SOURCE_DIR}/three_states.cpp")
costate_warnings(costate-bench)

add_executable(costate-bench-heap-check heap_check.cpp session.cpp states.cpp world.cpp)
target_link_libraries(costate-bench-heap-check PRIVATE
    costate::rewind_check benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(costate-bench-heap-check PRIVATE ${compiler})
costate_warnings(costate-bench-heap-check)
