// What would keep one call going for ever ends in an error, and what only looks like that does not.

#include "support/catch.hpp"
#include "support/scene.hpp"
#include "support/small_stack.hpp"

#include <costate/inspect.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#if __has_include(<pthread.h>) && __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

// A sanitizer reserves terabytes of address space, and neither macOS nor qemu enforces a cap on it.
#if defined(__linux__) && !defined(RUNAWAYS_EMULATED) && !defined(__SANITIZE_ADDRESS__) &&         \
    !defined(__SANITIZE_THREAD__)
#define RUNAWAYS_CAPS_MEMORY
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#undef RUNAWAYS_CAPS_MEMORY
#endif
#endif
#endif

namespace {

struct Tight : Scene {
    Tight() : Scene({.instant_steps = 100, .events = 1'000}) { catch_faults(); }

    int count = 0;
};

State stubborn(Scene& scene, State runaway) {
    auto guard = scene.scope("stubborn");
    try {
        co_await std::move(runaway);
    } catch (...) {
        scene.note("caught");
    }
}

} // namespace

TEST_CASE("the default limits are the documented ones") {
    constexpr Scheduler::Limits limits;
    STATIC_CHECK(limits.instant_steps == 100'000);
    STATIC_CHECK(limits.depth == 1'000);
    STATIC_CHECK(limits.events == 10'000'000);
}

// Steps and tasks in one instant.

namespace {

State tock();

State tick() {
    co_yield tock();
}

State tock() {
    co_await until([] { return true; });
    co_yield tick();
}

State spin(int turns) {
    for (int turn = 0; turn != turns; ++turn)
        co_await 0s;
}

State pong(int left);

State ping(int left) {
    if (left != 1)
        co_yield pong(left - 1);
}

State pong(int left) {
    if (left != 1)
        co_yield ping(left - 1);
}

State spinning_back();

State spinning() {
    co_yield spinning_back();
}

State spinning_back() {
    co_yield spinning();
}

State before_spinning() {
    co_await next_update();
    co_yield spinning();
}

Task<> step_next_frame(int steps) {
    co_await next_frame();
    for (int step = 0; step < steps; ++step)
        co_await 0s;
}

State step_in_two_branches(int steps) {
    co_await all(step_next_frame(steps), step_next_frame(steps));
}

Task<> take_steps(int steps, Duration then) {
    for (int step = 0; step < steps; ++step)
        co_await until([] { return true; });
    if (then > 0ns)
        co_await then;
}

auto wide_all(int steps, Duration then) {
    std::vector<Task<>> branches;
    branches.reserve(200);
    for (int branch = 0; branch < 200; ++branch)
        branches.push_back(take_steps(steps, then));
    return all(std::move(branches));
}

State repeat_all(Tight& scene, Duration then) {
    for (;; ++scene.count)
        co_await wide_all(10, then);
}

Task<> do_nothing() {
    co_return;
}

State call_tasks(Tight& scene, int calls) {
    for (; scene.count != calls; ++scene.count)
        co_await do_nothing();
}

} // namespace

TEST_CASE_METHOD(Scene, "a loop with no real wait is stopped by an error that it cannot catch") {
    catch_faults();
    const Machine healthy = spawn(beat(100ms, "beat"));
    SECTION("of transitions") {
        CHECK_FALSE(spawn(stubborn(*this, tick())).running());
        CHECK(faults() == Mentioning{"more than 100000 steps without waiting", "-> 'tick'",
                                     "-> 'tock'", "runaways_test.cpp:", "Put a real wait"});
    }
    SECTION("of waits that end at once") {
        CHECK_FALSE(spawn(stubborn(*this, spin(-1))).running());
        CHECK(faults() == Mentioning{"spin", "runaways_test.cpp:", "instant_steps"});
    }
    run(1, 100ms);
    CHECK(notes() == Mentioning{"0: enter stubborn, exit stubborn, fault in ", "; 100: beat"});
}

TEST_CASE("a real wait starts the count of instant steps afresh, and a plain call is no step") {
    Scene scene{{.instant_steps = 100}};
    const auto plain = []() -> Task<int> { co_return 1; };
    const Machine machine = scene.spawn([&]() -> State {
        int sum = 0;
        for (int round = 0; round < 10; ++round) {
            co_await spin(90);
            co_await 1ns;
        }
        while (sum < 10'000)
            sum += co_await plain();
        scene.note("sum", sum);
    });
    scene.run(1, 1ms);
    CHECK(scene.notes() == "10ns: sum 10000");
}

TEST_CASE("other loops with no real wait are stopped too") {
    Scene scene{{.instant_steps = 100}};
    scene.catch_faults();
    Machine machine = scene.spawn(scene.hear("bell"));
    struct Restart {
        static State again(Machine& own) {
            own.go(again, own);
            co_await never();
        }
    };
    const auto play_out = [&] {
        CHECK(scene.faults() == Mentioning{"instant_steps"});
        CHECK_FALSE(machine.running());
    };
    SECTION("child machines that finish at once") {
        machine.go([]() -> State {
            for (;;)
                co_await spin(0);
        });
        play_out();
    }
    SECTION("races that a later branch wins at once") {
        machine.go([]() -> State {
            for (;;)
                co_await race(1s, next_frame(), 0s);
        });
        play_out();
    }
    SECTION("waits that fail at once") {
        machine.go([]() -> State {
            for (;;) {
                try {
                    co_await until([]() -> bool { throw std::runtime_error{"oops"}; });
                } catch (const std::runtime_error&) {
                    continue;
                }
            }
        });
        play_out();
    }
    SECTION("a machine that restarts itself") {
        machine.go(Restart::again(machine));
        play_out();
    }
    SECTION("a machine that pauses and resumes itself") {
        machine.go([&]() -> State {
            for (;;) {
                machine.pause();
                machine.resume();
                co_await 0s;
            }
        });
        play_out();
    }
}

TEST_CASE("a cycle of states that never wait is a fault, and a long chain is not") {
    Scene scene{{.instant_steps = 100}};
    scene.catch_faults();
    CHECK_FALSE(scene.spawn(ping(50)).running());
    CHECK(scene.faults().empty());
    CHECK_FALSE(scene.spawn(ping(0)).running());
    CHECK(scene.faults() == Mentioning{"ping", "pong", "instant_steps"});
}

TEST_CASE_METHOD(Scene, "a runaway that begins in the update step is stopped") {
    catch_faults();
    const Machine machine = spawn(before_spinning());
    run(1, 10ms);
    CHECK(faults() == Mentioning{"more than 100000 steps", "'spinning'"});
    CHECK_FALSE(machine.running());
}

TEST_CASE("a runaway inside a resumable ends that child with the machine") {
    Scene scene{{.instant_steps = 100}};
    scene.catch_faults();
    Resumable body{stubborn(scene, spin(-1))};
    const auto play = [&]() -> State {
        co_await body;
        scene.note("ended");
    };
    Machine machine = scene.spawn(play);
    CHECK(scene.notes() == "0: enter stubborn, exit stubborn, fault in spin");
    machine.go(play);
    CHECK(scene.notes() == "0: ended");
}

TEST_CASE("the instant steps of one branch do not count against the next") {
    Scheduler scheduler{{.instant_steps = 100}};
    const Machine machine = scheduler.spawn(step_in_two_branches(60));
    CHECK_NOTHROW(scheduler.tick(1ms));
    CHECK_FALSE(machine.running());
}

TEST_CASE_METHOD(Tight, "the steps of an all's branches are not added up") {
    const Duration length = GENERATE(Duration{0s}, Duration{1s});
    const Machine machine = spawn(then(wide_all(90, length), "done"));
    scheduler.tick(1s);
    CHECK(notes() == (length == 0s ? "0: done" : "1000: done"));
}

TEST_CASE_METHOD(Tight, "one branch of an all can still be a runaway") {
    const Machine machine = spawn(then(all(take_steps(1, 1s), take_steps(101, 1s)), "done"));
    CHECK(notes() == "0: fault in then");
    CHECK(faults() == Mentioning{"more than 100 steps without waiting"});
}

TEST_CASE_METHOD(Tight, "a loop around a wide all is a runaway only if it never waits") {
    Machine machine = spawn(repeat_all(*this, 1s));
    scheduler.tick(20s);
    CHECK(count == 20);
    CHECK(notes().empty());

    machine.go(repeat_all(*this, 0s));
    CHECK(notes() == "20000: fault in repeat_all");
    CHECK(faults() == Mentioning{"more than 100 steps without waiting"});
}

TEST_CASE_METHOD(Tight, "a loop on a task that never waits is stopped") {
    Machine machine = spawn(call_tasks(*this, 1'000));
    CHECK(notes().empty());

    count = 0;
    machine.go(call_tasks(*this, -1));
    CHECK(count == 1'000);
    CHECK(notes() == "0: fault in call_tasks");
    CHECK(faults() == Mentioning{"more than 1000 tasks in a row that returned without waiting",
                                 "raise Limits::events"});
}

// Spawns, deferred functions and exit actions that set off more of their kind.

namespace {

State relay(Tight& scene, std::array<Machine, 2>& runners, std::size_t self) {
    co_await runners.at(1 - self).finished();
    ++scene.count;
    runners.at(1 - self) = scene.spawn(relay, scene, runners, 1 - self);
}

/// Each wakes in the check step in which it was spawned, once its parent has gone on.
State split(Tight& scene, int ways, const bool& may_wake) {
    const int born_at = scene.count;
    co_await until([&] { return may_wake && scene.count > born_at; });
    for (int way = 0; way < ways; ++way)
        scene.spawn(split(scene, ways, may_wake)).detach();
    ++scene.count;
}

void defer_again(Tight& scene, int ways, int generations) {
    for (int way = 0; way < ways && generations != 0; ++way) {
        scene.scheduler.defer([&scene, ways, generations] {
            ++scene.count;
            defer_again(scene, ways, generations - 1);
        });
    }
}

struct Ring : Scene {
    Ring() : Scene({.instant_steps = 500}) { catch_faults(); }

    Machine& machine(int number) { return machines.at(static_cast<std::size_t>(number)); }

    int replaced = 0;
    std::vector<Machine> machines;
};

State replacement(Ring& ring) {
    ++ring.replaced;
    co_await never();
}

State passing_on(Ring& ring, int number, int size, int fan, const bool& armed) {
    const auto guard = on_exit([&] {
        for (int step = 1; armed && step <= fan; ++step) {
            const int next = (number + step) % size;
            ring.machine(next).go(passing_on(ring, next, size, fan, armed));
        }
    });
    co_await never();
}

State phoenix(Scheduler& scheduler) {
    const auto guard = on_exit([&] { static_cast<void>(scheduler.spawn(phoenix(scheduler))); });
    co_await never();
}

} // namespace

TEST_CASE_METHOD(Tight, "machines that hand over to a new one for ever are stopped") {
    std::array<Machine, 2> runners;
    runners[1] = spawn(then(never(), ""));
    runners[0] = spawn(relay(*this, runners, 0));
    runners[1].stop();
    scheduler.tick(16ms);
    CHECK(count == 102);
    CHECK(notes() == "0: fault in relay");
    CHECK(faults() == Mentioning{"machines keep spawning others that wake in the same instant",
                                 "raise Limits::instant_steps from 100"});
}

TEST_CASE_METHOD(Tight, "machines that double in one instant are stopped") {
    bool may_wake = true;
    spawn(split(*this, 2, may_wake)).detach();
    ++count;
    scheduler.tick(16ms);
    CHECK(count > 500);
    CHECK(count <= 2'000);
    CHECK(faults() == Mentioning{"machines keep spawning others that wake in the same instant"});
}

TEST_CASE_METHOD(Tight, "a function that defers itself for ever is stopped") {
    const int ways = GENERATE(1, 2, 5);
    scheduler.defer([&] { defer_again(*this, ways, -1); });
    CHECK(count == (ways == 1 ? 99 : 999));
    CHECK(faults() == "costate: deferred functions keep deferring more, so the call would never "
                      "return. To repeat something, use a state that waits, or raise "
                      "Limits::instant_steps from 100");

    count = 0;
    defer_again(*this, 1, 100);
    CHECK(count == 100);
    CHECK(faults().empty());
}

TEST_CASE_METHOD(Tight, "one call may defer any number of functions") {
    scheduler.defer([&] { defer_again(*this, 5'000, 1); });
    CHECK(count == 5'000);
    CHECK(faults().empty());
}

TEST_CASE("exit actions that restart each other in a ring are stopped") {
    const int fan = GENERATE(1, 2);
    constexpr int size = 200;
    bool armed = true;
    Ring ring;
    for (int number = 0; number < size; ++number)
        ring.machines.push_back(ring.spawn(passing_on(ring, number, size, fan, armed)));
    Machine outsider = ring.spawn(passing_on(ring, -1, size, 1, armed));
    on_small_stack([&] { outsider.stop(); }, tight_stack_kibibytes);
    CHECK(ring.faults() == Mentioning{"in 'passing_on'",
                                      "exit actions keep starting states and ending them",
                                      "raise Limits::instant_steps from 500"});

    armed = false;
    outsider.go(replacement(ring));
    CHECK(ring.replaced == 1);
}

TEST_CASE("an exit action that spawns and destroys its own like is stopped") {
    Scene scene{{.instant_steps = 1'000}};
    scene.catch_faults();
    Machine first = scene.spawn(phoenix(scene.scheduler));
    on_small_stack([&] { first.stop(); }, tight_stack_kibibytes);
    CHECK(scene.notes() == "0: fault in phoenix");
    CHECK(scene.faults() == Mentioning{"exit actions keep starting states and ending them"});
}

// Depth.

namespace {

State dive(int levels) {
    if (levels != 1)
        co_await dive(levels - 1);
    co_await never();
}

State breed(Scheduler& scheduler, int& generations) {
    ++generations;
    scheduler.spawn(breed, scheduler, generations).detach();
    co_return;
}

State overflowing(Scene& scene) {
    scene.spawn(overflowing, scene).detach();
    co_await never();
}

State overflow_then_go(Scene& scene, Machine& bystander) {
    scene.spawn(overflowing(scene)).detach();
    bystander.go(scene.walk());
    co_await never();
}

} // namespace

TEST_CASE_METHOD(Scene, "nesting is allowed up to the depth limit, and stopped beyond it") {
    catch_faults();
    CHECK(spawn(dive(1000)).running());
    CHECK_FALSE(spawn(dive(1001)).running());
    CHECK(faults() == Mentioning{"'dive'", "runaways_test.cpp:", "nested more than 1000 deep",
                                 "co_yield or exit_to"});
    notes();
    CHECK_FALSE(spawn(stubborn(*this, dive(0))).running());
    CHECK(notes() == "0: enter stubborn, exit stubborn, fault in dive");
}

TEST_CASE("pushes count towards the depth limit") {
    Scene scene{{.depth = 10}};
    scene.catch_faults();
    Machine machine = scene.spawn(dive(1));
    for (int pushes = 0; pushes < 10; ++pushes)
        machine.push(dive(1));
    CHECK(scene.faults().empty());
    machine.push(dive(1));
    CHECK(scene.faults() == Mentioning{"'dive'", "runaways_test.cpp:", "pushed more than 10 deep",
                                       "raise Limits::depth"});
    CHECK_FALSE(machine.running());
}

TEST_CASE_METHOD(Scene, "spawns nest 64 deep") {
    catch_faults();
    int generations = 0;
    spawn(breed(scheduler, generations)).detach();
    CHECK(generations == 64);
    CHECK(faults() == Mentioning{"'breed'", "runaways_test.cpp:", "nested more than 64 deep",
                                 "co_yield or exit_to"});
}

TEST_CASE_METHOD(Tight, "after calls have nested too deep, their caller can still start a state") {
    Machine bystander = spawn(idle());
    const Machine machine = spawn(overflow_then_go(*this, bystander));
    CHECK(notes() == "0: enter idle, fault in overflowing, exit idle, enter walk");
    CHECK(faults() == Mentioning{"nested more than 64 deep"});
}

// Events and timers.

namespace {

State echo(Signal<>& signal, int& echoes) {
    for (;; ++echoes) {
        co_await signal;
        signal.send();
    }
}

State send_next_frame(Signal<>& signal, int count) {
    co_await next_frame();
    for (int sent = 0; sent < count; ++sent)
        signal.send();
    co_await never();
}

} // namespace

TEST_CASE("a storm of events stops the machine that sends them") {
    Scene scene{{.events = 1000}};
    scene.catch_faults();
    int echoes = 0;
    const Machine bystander = scene.spawn([&]() -> State {
        for (;;)
            co_await scene.bell;
    });
    const Machine guilty = scene.spawn(stubborn(scene, echo(scene.bell, echoes)));
    scene.bell.send();
    scene.run(2, 10ms);
    CHECK(scene.notes() == "0: enter stubborn, exit stubborn, fault in echo");
    CHECK(scene.faults() == Mentioning{"'echo'",
                                       "runaways_test.cpp:", "more than 1000 events in one instant",
                                       "Put a wait that takes time"});
    CHECK(echoes == 1001);
    CHECK(bystander.running());
}

TEST_CASE("events from outside, or spread over instants, are no storm") {
    Scene scene{{.events = 100}};
    int heard = 0;
    const Machine listener = scene.spawn([&]() -> State {
        for (;; ++heard)
            co_await scene.bell;
    });
    const Machine sender = scene.spawn([&]() -> State {
        for (;;) {
            co_await 1ms;
            for (int sent = 0; sent < 100; ++sent)
                scene.bell.send();
        }
    });
    for (int sent = 0; sent < 1000; ++sent)
        scene.bell.send();
    scene.run(1, 10ms);
    CHECK(heard == 2000);
}

TEST_CASE("a loop that sends without ever waiting is stopped") {
    Scene scene{{.events = 100}};
    scene.catch_faults();
    const Machine machine = scene.spawn([&]() -> State {
        co_await 10ms;
        for (int sent = 0; sent < 100'000; ++sent)
            scene.bell.send();
        scene.note("sent them all");
    });
    scene.run(1, 10ms);
    CHECK(scene.notes() == "10: fault in lambda");
    CHECK(scene.faults() == Mentioning{"'lambda'", "runaways_test.cpp:", "events"});
}

TEST_CASE("a bystander whose one event crosses the limit is spared") {
    Scheduler scheduler{{.events = 10}};
    Signal<> signal{scheduler};
    const Machine heavy = scheduler.spawn(send_next_frame(signal, 10));
    const Machine bystander = scheduler.spawn(send_next_frame(signal, 1));
    CHECK_NOTHROW(scheduler.tick(1ms));
    CHECK(bystander.running());
}

TEST_CASE("too many timers of one machine in one tick stop that machine") {
    Scene scene{{.events = 1000}};
    scene.catch_faults();
    const auto every = [](Duration period) -> State {
        for (;;)
            co_await period;
    };
    const Machine first = scene.spawn(every(1ms));
    const Machine second = scene.spawn(every(1ms));
    const Machine guilty = scene.spawn(stubborn(scene, every(1ns)));
    scene.run(3, 1s);
    CHECK(scene.notes() == "0: enter stubborn; 1000ns: exit stubborn, fault in lambda");
    CHECK(scene.faults() == Mentioning{"'lambda'", "runaways_test.cpp:",
                                       "more than 1000 of its timers", "raise Limits::events"});
    CHECK(first.running());
    CHECK(second.running());
    CHECK_FALSE(guilty.running());
}

TEST_CASE("fast_forward meets the limit on timers") {
    Scene scene{{.events = 3}};
    Machine machine = scene.spawn(scene.beat(1ns, "beat"));
    CHECK(error_of([&] { machine.fast_forward(); }) == Mentioning{"more than 3 of its timers"});
    CHECK(scene.notes() == "0: beat, beat, beat");
}

// Error handlers that restart what failed.

namespace {

State fragile(Duration delay, const char* what) {
    co_await delay;
    throw std::runtime_error{what};
}

State nap(Duration length) {
    co_await length;
}

State broken(int& starts) {
    if (++starts < 1'000)
        throw std::runtime_error{"broken"};
    co_return;
}

} // namespace

TEST_CASE("a handler may send a signal about a storm") {
    Scene scene{{.events = 100}};
    int echoes = 0;
    int faults = 0;
    scene.scheduler.on_error([&](const Fault&) {
        if (++faults < 10)
            scene.hit.send(faults);
    });
    const Machine display = scene.spawn(scene.feel("fault"));
    const Machine guilty = scene.spawn(echo(scene.bell, echoes));
    scene.bell.send();
    scene.run(1, 10ms);
    CHECK(scene.notes() == "0: fault 1");
    CHECK(faults == 1);
}

TEST_CASE("a handler that restarts a runaway does not hang the game") {
    Scene scene{{.instant_steps = 100, .events = 100}};
    int echoes = 0;
    int faults = 0;
    Machine machine = scene.spawn(scene.idle());
    const auto ends_with = [&](auto restart) {
        scene.scheduler.on_error([&](const Fault&) {
            if (++faults < 10'000)
                restart();
        });
        restart();
        scene.run(1, 1s);
        return faults < 10'000;
    };
    SECTION("of steps") {
        CHECK(ends_with([&] { machine.go(tick()); }));
    }
    SECTION("of exceptions") {
        CHECK(ends_with([&] { machine.go(fragile(0s, "oops")); }));
    }
    SECTION("of timers") {
        CHECK(ends_with([&] { machine.go(scene.beat(1ns, "")); }));
    }
    SECTION("of events") {
        CHECK(ends_with([&] {
            machine.go(echo(scene.bell, echoes));
            scene.bell.send();
        }));
    }
}

TEST_CASE("a handler that keeps deferring a restart gives way to an exception") {
    int starts = 0;
    Scheduler scheduler;
    Machine machine = scheduler.spawn(nap(1ms));
    scheduler.on_error([&](const Fault&) { scheduler.defer([&] { machine.go(broken(starts)); }); });
    CHECK_THROWS_WITH(machine.go(broken(starts)), "broken");
    CHECK(starts == 9);
}

// Each runaway names its fix on a small stack, and with little memory.

namespace {

struct Stage {
    explicit Stage(Scheduler::Limits limits = {}) : scheduler(limits) {
        scheduler.on_error([this](const Fault& fault) { note(fault); });
    }

    void note(const Fault& fault) {
        ++faults;
        try {
            std::rethrow_exception(fault.error);
        } catch (const std::exception& error) {
            std::snprintf(last_fault, sizeof last_fault, "%s", error.what());
        }
    }

    auto count_me() {
        ++alive;
        return on_exit([this] { --alive; });
    }

    int alive = 0;
    int faults = 0;
    char last_fault[2048] = {};
    Scheduler scheduler;
    Signal<> ping{scheduler};
    Machine machine;
};

constexpr int endless = -1;

State nested_states(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0)
        co_await nested_states(stage, below - 1);
    else
        co_await 1s;
}

Task<int> nested_task(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0)
        co_return co_await nested_task(stage, below - 1) + 1;
    co_await 1s;
    co_return 0;
}

State nested_tasks(Stage& stage, int below) {
    const auto counted = stage.count_me();
    co_await nested_task(stage, below - 1);
}

State nested_races(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0)
        co_await race(all(nested_races(stage, below - 1), 1ms), stage.ping, 1h);
    else
        co_await 1s;
}

State nested_resumables(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0) {
        Resumable body{nested_resumables(stage, below - 1)};
        co_await body;
    } else {
        co_await 1s;
    }
}

/// Leaves each `Resumable` frozen once its child has started.
State nested_frozen_resumables(Stage& stage, int below) {
    const auto counted = stage.count_me();
    std::optional<Resumable> body;
    if (below != 0) {
        body.emplace(nested_frozen_resumables(stage, below - 1));
        co_await race(*body, 0s);
    }
    co_await 1s;
}

State nested_spawns(Stage& stage, int below) {
    const auto counted = stage.count_me();
    Machine inner;
    if (below != 0)
        inner = stage.scheduler.spawn(nested_spawns(stage, below - 1));
    co_await 1s;
}

State doubling(Stage& stage) {
    const auto counted = stage.count_me();
    const Machine left = stage.scheduler.spawn(doubling, stage);
    const Machine right = stage.scheduler.spawn(doubling, stage);
    co_return;
}

State pushing(Stage& stage) {
    const auto counted = stage.count_me();
    stage.machine.push(pushing, stage);
    co_await never();
}

State looping(Stage& stage) {
    const auto counted = stage.count_me();
    for (;;)
        co_await 0s;
}

State restarting(Stage& stage) {
    const auto counted = stage.count_me();
    stage.machine.go(restarting, stage);
    co_await never();
}

State echoing(Stage& stage) {
    const auto counted = stage.count_me();
    for (;;) {
        stage.ping.send();
        co_await stage.ping;
    }
}

State flooding(Stage& stage) {
    const auto counted = stage.count_me();
    while (stage.alive > 0)
        stage.ping.send();
    co_return;
}

State buzzing(Stage& stage) {
    const auto counted = stage.count_me();
    for (;;)
        co_await 1ns;
}

State sinking(Stage& stage) {
    return nested_states(stage, endless);
}

State idle() {
    co_await never();
}

bool is_usable(Scheduler& scheduler) {
    const Machine machine = scheduler.spawn(nap(1ms));
    const bool waited = machine.running();
    scheduler.tick(1ms);
    return waited && !machine.running();
}

struct Nesting {
    const char* name;
    State (*state)(Stage&, int below);
    int deepest;
    const char* error;
};

const std::vector<Nesting> nestings{
    {"states", nested_states, 1000, "nested more than 1000 deep"},
    {"tasks", nested_tasks, 1000, "nested more than 1000 deep"},
    {"races", nested_races, 1000, "nested more than 1000 deep"},
    {"resumables", nested_resumables, 1000, "nested more than 1000 deep"},
    {"frozen resumables", nested_frozen_resumables, 1000, "nested more than 1000 deep"},
    {"spawns", nested_spawns, 64, "nested more than 64 deep"},
};

struct Runaway {
    const char* name;
    State (*state)(Stage&);
    const char* fix;
};

const std::vector<Runaway> runaways{
    {"looping", looping, "Limits::instant_steps"},
    {"restarting", restarting, "Limits::instant_steps"},
    {"sinking", sinking, "Limits::depth"},
    {"pushing", pushing, "Limits::depth"},
    {"doubling", doubling, "nested more than 64 deep"},
    {"echoing", echoing, "Limits::events"},
    {"flooding", flooding, "co_await"},
    {"buzzing", buzzing, "Limits::events"},
};

/// The default limits, but for one that takes seconds to reach in an unoptimised build.
constexpr Scheduler::Limits fewer_events{.events = 20'000};

void run_away(Stage& stage, const Runaway& runaway) {
    stage.machine = stage.scheduler.spawn(idle());
    stage.machine.go(runaway.state, stage);
    stage.scheduler.tick(30us);
}

} // namespace

TEST_CASE("the deepest nesting runs, freezes and ends on a small stack") {
    const Nesting nesting = GENERATE(from_range(nestings));
    const bool is_cancelled = GENERATE(false, true);
    CAPTURE(nesting.name, is_cancelled);
    Stage stage;
    int deepest = 0;
    std::size_t rows = 0;
    on_small_stack([&] {
        stage.machine = stage.scheduler.spawn(nesting.state(stage, nesting.deepest - 1));
        stage.machine.push(nap(1ms));
        stage.scheduler.tick(2ms);
        deepest = stage.alive;
        rows = inspect(stage.machine).tree.size();
        if (is_cancelled)
            stage.machine.stop();
        else
            stage.scheduler.tick(2s);
    });
    CHECK(deepest == nesting.deepest);
    CHECK(rows >= 2);
    CHECK(stage.alive == 0);
    CHECK(stage.faults == 0);
}

TEST_CASE("nesting one deeper is an error on a small stack") {
    const Nesting nesting = GENERATE(from_range(nestings));
    CAPTURE(nesting.name);
    Stage stage;
    on_small_stack(
        [&] { const auto ran = stage.scheduler.spawn(nesting.state(stage, nesting.deepest)); });
    CHECK(stage.faults == 1);
    CHECK_THAT(stage.last_fault, Catch::Matchers::ContainsSubstring(nesting.error));
    CHECK(stage.alive == 0);
    CHECK(is_usable(stage.scheduler));
}

TEST_CASE("each runaway is stopped on a small stack") {
    const Runaway runaway = GENERATE(from_range(runaways));
    CAPTURE(runaway.name);
    Stage stage{fewer_events};
    on_small_stack([&] { run_away(stage, runaway); });
    CHECK_FALSE(stage.machine.running());
    CHECK_THAT(stage.last_fault, Catch::Matchers::ContainsSubstring(runaway.fix));
    CHECK(stage.alive == 0);
    CHECK(is_usable(stage.scheduler));
}

TEST_CASE("a handler that restarts a runaway does not multiply the limits") {
    // What fails as a state doubles is its offspring, which no handler can restart.
    const Runaway runaway = GENERATE(
        filter([](const Runaway& each) { return each.state != doubling; }, from_range(runaways)));
    const std::string how = GENERATE("go", "spawn", "deferred go");
    CAPTURE(runaway.name, how);
    Stage stage{{.instant_steps = 2'000, .depth = 20, .events = 50}};
    constexpr int too_many = 1'000;
    stage.scheduler.on_error([&](const Fault&) {
        if (++stage.faults > too_many)
            return;
        if (how == "go")
            stage.machine.go(runaway.state, stage);
        else if (how == "spawn")
            stage.machine = stage.scheduler.spawn(runaway.state, stage);
        else
            stage.scheduler.defer([&] { stage.machine.go(runaway.state, stage); });
    });
    on_small_stack([&] {
        try {
            run_away(stage, runaway);
        } catch (const Error& error) {
            stage.note({std::current_exception(), {}, {}, {}});
        }
    });
    CHECK(stage.faults > 0);
    CHECK(stage.faults < too_many);
    stage.machine.stop();
    CHECK(stage.alive == 0);
}

#ifdef RUNAWAYS_CAPS_MEMORY

namespace {

/// Runs `succeeds` in a child process that may map 8 MiB more than it has, and returns its status.
template <class Action>
int status_under_memory_cap(Action succeeds) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        std::ifstream sizes{"/proc/self/statm"};
        unsigned long pages = 0;
        if (!(sizes >> pages))
            std::_Exit(2);
        const rlim_t cap = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + (rlim_t{8} << 20);
        const rlimit limit{cap, cap};
        // An exception must end the child, not return it to the test runner.
        std::_Exit(
            [&]() noexcept { return setrlimit(RLIMIT_AS, &limit) == 0 && succeeds(); }() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

bool has_recovered(Stage& stage, std::string_view fault) {
    return !stage.machine.running() && stage.alive == 0 &&
           std::string_view{stage.last_fault}.find(fault) != std::string_view::npos;
}

} // namespace

TEST_CASE("each runaway is stopped under a cap on memory") {
    const Runaway runaway = GENERATE(from_range(runaways));
    CAPTURE(runaway.name);
    CHECK(0 == status_under_memory_cap([&] {
              Stage stage{fewer_events};
              run_away(stage, runaway);
              return has_recovered(stage, runaway.fix) && is_usable(stage.scheduler);
          }));
}

TEST_CASE("a runaway that fills memory before it meets its limit ends in bad_alloc") {
    const auto state = GENERATE(&sinking, &pushing, &flooding);
    CHECK(0 == status_under_memory_cap([&] {
              Stage stage{{.instant_steps = 1'000'000'000, .depth = 1'000'000'000}};
              // Freed blocks are reused only at their own size, so leave some of each that is
              // needed.
              const bool was_usable = is_usable(stage.scheduler);
              run_away(stage, {"", state, ""});
              const bool recovered = has_recovered(stage, "alloc");
              stage.machine = {};
              return was_usable && recovered && is_usable(stage.scheduler);
          }));
}

#endif
