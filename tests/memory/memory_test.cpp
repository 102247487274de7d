// A program of its own, since it replaces the global operator new.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/rewind.hpp>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <deque>
#include <memory_resource>
#include <new>
#include <vector>

#ifdef _WIN32
#include <malloc.h>
#endif

namespace {

std::size_t allocations = 0;

void* counted_block(std::size_t size, std::size_t alignment) {
    ++allocations;
    const std::size_t rounded = (size / alignment + 1) * alignment;
#ifdef _WIN32
    void* block = _aligned_malloc(rounded, alignment);
#else
    void* block = std::aligned_alloc(alignment, rounded);
#endif
    if (!block)
        throw std::bad_alloc{};
    return block;
}

void free_block(void* block) {
#ifdef _WIN32
    _aligned_free(block);
#else
    std::free(block);
#endif
}

template <class F>
std::size_t allocations_in(F fn) {
    const std::size_t before = allocations;
    fn();
    return allocations - before;
}

Task<int> wind_up() {
    co_await over(7ms, [](float) {});
    co_return 1;
}

/// Uses every kind of wait, and changes state all the time.
State restless(Scene& scene, int& laps) {
    const Stopwatch watch = co_await stopwatch();
    Resumable body{[]() -> State { co_await never(); }()};
    co_await all(wind_up(), next_frame(), next_update(), within(3ms, body),
                 until([&] { return watch.elapsed() > 5ms; }));
    scene.hit.send(laps);
    co_await race(scene.hit, scene.input.pressed(Key::jump, 20ms), each_frame([](float) {}));
    ++laps;
    co_await on(scene.input.sequence({Key::left, Key::jump}, 1s), restless, scene, laps);
}

State waiting(Scene& scene) {
    co_await race(1h, scene.bell, scene.input.pressed(Key::confirm), until([] { return false; }));
}

template <std::size_t Bytes>
State carrying() {
    std::array<volatile char, Bytes> load{};
    co_await 1s;
    load[0] = load[1];
}

template <std::size_t Bytes>
void play_level(Scheduler& scheduler) {
    std::vector<Machine> crowd(1'000);
    for (Machine& machine : crowd)
        machine = scheduler.spawn(carrying<Bytes>);
    scheduler.tick(1s);
}

} // namespace

void* operator new(std::size_t size) {
    return counted_block(size, alignof(std::max_align_t));
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return counted_block(size, alignof(std::max_align_t));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    return counted_block(size, static_cast<std::size_t>(alignment));
}

void operator delete(void* block) noexcept {
    free_block(block);
}

void operator delete(void* block, std::size_t) noexcept {
    free_block(block);
}

void operator delete(void* block, std::align_val_t) noexcept {
    free_block(block);
}

void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
    free_block(block);
}

TEST_CASE_METHOD(Scene, "the count of allocations sees those of states and of the library") {
    State state;
    std::vector<Machine> machines(10'000);
    CHECK(allocations_in([&] { state = waiting(*this); }) > 0);
    CHECK(allocations_in([&] {
              for (Machine& machine : machines)
                  machine = spawn(waiting, *this);
          }) > 0);
}

TEST_CASE_METHOD(Scene, "a tick in which nothing changes allocates nothing, even when observed") {
    int transitions = 0;
    const Machine machine = spawn(then(then(waiting(*this), "child"), "parent"));
    const Watch watch = scheduler.observe([&](const Transition&) { ++transitions; });
    const std::size_t used = scheduler.peak_memory();
    CHECK(allocations_in([&] { run(1000, 10ms); }) == 0);
    CHECK(scheduler.peak_memory() == used);
    CHECK(transitions == 0);
}

TEST_CASE_METHOD(Scene, "steady ticks allocate nothing, whatever the machines do in them") {
    int laps = 0;
    int transitions = 0;
    std::vector<Machine> machines(20);
    for (Machine& machine : machines)
        machine = spawn(restless, *this, laps);
    const Watch watch = scheduler.observe([&](const Transition&) { ++transitions; });
    const auto play = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            run(3, 10ms);
            tap(Key::left);
            tap(Key::jump);
            run(1, 10ms);
        }
    };
    play(10);
    const std::size_t used = scheduler.peak_memory();
    laps = 0;
    CHECK(allocations_in([&] { play(200); }) == 0);
    CHECK(scheduler.peak_memory() == used);
    CHECK(laps == 20 * 200);
    CHECK(transitions > laps);
}

TEST_CASE_METHOD(Scene, "memory stays flat while machines, signals and inputs come and go") {
    Machine oldest = spawn(waiting, *this);
    std::vector<Machine> machines(50);
    const auto churn = [&](std::size_t rounds) {
        for (std::size_t round = 0; round < rounds; ++round) {
            Machine& machine = machines[round * 7 % machines.size()];
            machine = spawn("a name that needs a block of its own", waiting, *this);
            machine.push(waiting, *this);
            machine.set_speed(2);
            const Hold hold = machine.hold();
            oldest.go(waiting, *this);
            spawn([]() -> State { co_await 5ms; }).detach();
            scheduler.defer([] {});
            Signal<int>{scheduler}.send(1);
            Input<Key>{scheduler}.press(Key::jump);
            if (round % 10 == 0)
                run(1, 10ms);
        }
    };
    churn(2'000);
    const std::size_t used = scheduler.peak_memory();
    CHECK(allocations_in([&] { churn(20'000); }) == 0);
    CHECK(scheduler.peak_memory() == used);
}

TEST_CASE_METHOD(Scene, "cancelled timers and waits leave nothing behind") {
    int laps = 0;
    const Machine machine = spawn([&]() -> State {
        for (;; ++laps)
            co_await race(1h, hit, input.pressed(Key::up), 1ms);
    });
    run(1, 100ms);
    const std::size_t used = scheduler.peak_memory();
    run(500, 100ms);
    CHECK(laps == 50'100);
    CHECK(scheduler.peak_memory() == used);
}

TEST_CASE_METHOD(Scene, "an input's memory is bounded, however many presses nobody takes") {
    const auto mash = [&](int frames_played) {
        for (int frame = 0; frame < frames_played; ++frame) {
            tap(static_cast<Key>(frame % 7));
            input.set(Key::left, static_cast<float>(frame % 10) / 10);
            run(1, 1ms);
        }
    };
    mash(100);
    const std::size_t used = scheduler.peak_memory();
    CHECK(allocations_in([&] { mash(50'000); }) == 0);
    CHECK(scheduler.peak_memory() == used);
}

TEST_CASE("once warm, taking a snapshot into an existing one and restoring it allocate nothing") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    for (int i = 0; i < 1000; ++i) {
        scheduler
            .spawn([]() -> State {
                for (;;)
                    co_await wind_up();
            })
            .detach();
    }
    Snapshot snapshot;
    const auto play = [&] {
        for (int tick = 0; tick < 20; ++tick) {
            rewind.snapshot(snapshot);
            scheduler.tick(10ms);
            rewind.restore(snapshot);
            scheduler.tick(10ms);
        }
    };
    CHECK(allocations_in(play) > 0);
    CHECK(allocations_in(play) == 0);
}

TEST_CASE_METHOD(Scene, "the memory of a crowd that has gone serves frames of other sizes") {
    play_level<1'200>(scheduler);
    const std::size_t peak = scheduler.peak_memory();
    play_level<800>(scheduler);
    play_level<600>(scheduler);
    play_level<400>(scheduler);
    play_level<200>(scheduler);
    play_level<50>(scheduler);
    CHECK(scheduler.peak_memory() == peak);
}

TEST_CASE("a snapshot shrinks again once a crowd has gone") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& machines = rewind.make<std::pmr::deque<Machine>>(rewind.resource());
    while (machines.size() < 5'000)
        machines.push_back(scheduler.spawn(carrying<200>));
    const std::size_t crowded = rewind.snapshot().size();

    machines.resize(10);
    scheduler.tick(1ms);
    CHECK(rewind.snapshot().size() < crowded / 8);
}
