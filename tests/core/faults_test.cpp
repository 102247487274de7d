#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cstdio>
#include <limits>
#include <memory>
#include <stdexcept>

#if __has_include(<unistd.h>) && __has_include(<sys/resource.h>)
#define FAULTS_READS_STDERR
#include <unistd.h>
#endif

namespace {

constexpr double nan_value = std::numeric_limits<double>::quiet_NaN();

/// Awaits `wait` beside a task, and notes what it throws.
template <class Wait>
State catching(Scene& scene, Wait wait) {
    try {
        co_await all(scene.busy("other"), std::move(wait));
    } catch (const std::runtime_error& error) {
        scene.note(error.what());
    }
    co_await 1s;
    scene.note("went on");
}

const Mentioning empty_state{"an empty State", "call its function again"};

constexpr int line_of_fragile = __LINE__ + 1;
State fragile(Duration delay, const char* what) {
    co_await delay;
    throw std::runtime_error{what};
}

#ifdef FAULTS_READS_STDERR
State throwing() {
    co_await 1ms;
    throw std::runtime_error{"no path"};
}

State misusing() {
    co_await 1ms;
    co_await State{};
}

template <class Action>
std::string stderr_of(Action action) {
    std::FILE* file = std::tmpfile();
    REQUIRE(file);
    const int original = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    action();
    std::fflush(stderr);
    dup2(original, STDERR_FILENO);
    close(original);

    std::string text(1'000, ' ');
    REQUIRE(std::fseek(file, 0, SEEK_SET) == 0);
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    return text;
}
#endif

} // namespace

TEST_CASE_METHOD(Scene, "an exception is thrown at the co_await, after the other branches end") {
    bool armed = false;
    const auto trap = [&](auto...) {
        if (armed)
            throw std::runtime_error{"oops"};
        return false;
    };
    const auto maker = [&]() -> State {
        trap();
        return idle();
    };
    Machine machine;
    const auto play_out = [&] {
        run(1, 100ms);
        armed = true;
        hit.send(1);
        tap(Key::jump);
        run(1, 0s);
        run(1, 1s);
        CHECK(notes() == "0: enter other; 100: exit other, oops; 1100: went on");
    };
    SECTION("from a task") {
        machine = spawn(catching(*this, fail("oops", 100ms)));
        play_out();
    }
    SECTION("from a child, deep in other waits") {
        machine =
            spawn(catching(*this, within(1h, race(never(), on(fragile(100ms, "oops"), idle())))));
        play_out();
    }
    SECTION("from a predicate") {
        machine = spawn(catching(*this, until(trap)));
        play_out();
    }
    SECTION("from a signal's filter") {
        machine = spawn(catching(*this, hit.when(trap)));
        play_out();
    }
    SECTION("from a press's filter") {
        machine = spawn(catching(*this, input.pressed(Key::jump).when(trap)));
        play_out();
    }
    SECTION("from an update") {
        machine = spawn(catching(*this, each_frame(trap)));
        play_out();
    }
    SECTION("from a tween") {
        machine = spawn(catching(*this, over(1s, [&](float) { trap(); })));
        play_out();
    }
    SECTION("from the function that `on` calls") {
        machine = spawn(catching(*this, on(hit, maker)));
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "an exception as a wait begins is thrown at its co_await too") {
    const auto trap = [](auto...) -> bool { throw std::runtime_error{"oops"}; };
    const auto after = [&](auto wait) {
        const Machine machine = spawn(catching(*this, all(std::move(wait), busy("unstarted"))));
        return notes();
    };
    CHECK(after(fail("oops", 0s)) == "0: enter other, exit other, oops");
    CHECK(after(until(trap)) == "0: enter other, exit other, oops");
    CHECK(after(over(1s, [&](float) { trap(); })) == "0: enter other, exit other, oops");
    CHECK(after(over(0s, [&](float) { trap(); })) == "0: enter other, exit other, oops");
}

TEST_CASE_METHOD(Scene, "a resumable's exception is thrown at the wait, and ends its child") {
    const Machine machine = spawn([&]() -> State {
        Resumable body{fragile(100ms, "oops")};
        try {
            co_await body;
        } catch (const std::runtime_error& error) {
            note(error.what());
        }
        co_await body;
        note("at once");
    });
    run(1, 1s);
    CHECK(notes() == "100: oops, at once");
}

TEST_CASE_METHOD(Scene, "an exception survives exit actions that handle faults of their own") {
    catch_faults();
    const auto meddle = [&]() -> Task<> {
        auto guard = on_exit([&] {
            spawn(catching(*this, fail("inner", 0s))).stop();
            spawn(fragile(0s, "uncaught")).stop();
        });
        co_await never();
    };
    const Machine machine = spawn(catching(*this, all(meddle(), fail("outer", 100ms))));
    run(1, 100ms);
    CHECK(faults() == "uncaught");
    CHECK(notes() == Mentioning{"enter other, exit other, inner", "exit other, outer"});
}

TEST_CASE_METHOD(Scene, "a fault stops its machine alone, and tick rethrows the first at its end") {
    const Machine second = spawn(fragile(200ms, "second"));
    const Machine first = spawn(fragile(100ms, "first"));
    const Machine healthy = spawn(beat(150ms, "beat"));
    CHECK(error_of<std::runtime_error>([&] { run(1, 300ms); }) == "first");
    CHECK(scheduler.now() == 300ms);
    CHECK(notes() == "150: beat; 300: beat");
    CHECK_FALSE(first.running());
    CHECK_FALSE(second.running());
    CHECK(healthy.running());
}

TEST_CASE_METHOD(Scene, "spawn, go, push and resume rethrow their own machine's fault") {
    const auto thrown_by = [](auto call) { return error_of<std::runtime_error>(call); };
    CHECK(thrown_by([&] { spawn(fragile(0s, "spawn")).detach(); }) == "spawn");

    Machine machine = spawn(idle());
    CHECK(thrown_by([&] { machine.push(fragile(0s, "push")); }) == "push");
    CHECK(notes() == "0: enter idle, exit idle");
    CHECK_FALSE(machine.running());
    CHECK(thrown_by([&] { machine.go(fragile(0s, "go")); }) == "go");

    machine.pause();
    machine.go(fragile(0s, "resume"));
    CHECK(thrown_by([&] { machine.resume(); }) == "resume");
    CHECK_NOTHROW(run(1, 1s));
}

TEST_CASE_METHOD(Scene, "another machine's fault outside a tick waits for the next tick") {
    Machine other = spawn(hear("bell"));
    Machine machine;
    const auto play_out = [&] {
        CHECK_FALSE(other.running());
        CHECK(error_of<std::runtime_error>([&] { run(1, 1s); }) == "oops");
        CHECK_NOTHROW(run(1, 1s));
    };
    SECTION("set off by a state") {
        machine = spawn([&]() -> State {
            other.go(fragile(0s, "oops"));
            co_await never();
        });
        CHECK(machine.running());
        play_out();
    }
    SECTION("set off by the end of a hold") {
        Hold hold = other.hold();
        other.go(fragile(0s, "oops"));
        hold = {};
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "the fault of a machine spawned inside a tick is not the spawner's") {
    const Machine machine = spawn([&]() -> State {
        co_await 100ms;
        note("running", spawn(fragile(0s, "oops")).running());
    });
    CHECK(error_of<std::runtime_error>([&] { run(1, 1s); }) == "oops");
    CHECK(notes() == "100: running 0");
}

TEST_CASE_METHOD(Scene, "a handler gets each fault instead, with its machine, state and line") {
    scheduler.on_error([&](const Fault& fault) {
        note(fault.machine);
        note(fault.state);
        note(error_of<std::runtime_error>([&] { std::rethrow_exception(fault.error); }));
        CHECK(fault.file == __FILE__);
        CHECK(fault.line == line_of_fragile + 1);
    });
    const Machine now = spawn("vase", fragile(0s, "dropped"));
    const Machine nested = spawn("shelf", then(fragile(100ms, "bumped"), "went on"));
    const Machine later = spawn(fragile(200ms, "worn"));
    run(1, 1s);
    CHECK(notes() == "0: vase, fragile, dropped; 100: shelf, fragile, bumped; "
                     "200: fragile, fragile, worn");
}

TEST_CASE_METHOD(Scene, "a handler may restart or destroy the machine, or replace itself") {
    Machine machine = spawn("a name that is too long to be stored inline", fragile(100ms, "oops"));
    SECTION("restart") {
        scheduler.on_error([&](const Fault&) { machine.go(idle()); });
        run(1, 1s);
        CHECK(notes() == "100: enter idle");
    }
    SECTION("destroy and replace") {
        scheduler.on_error([&, own = std::string(40, 'x')](const Fault& fault) {
            machine = {};
            scheduler.on_error([](const Fault&) {});
            note(fault.machine, static_cast<double>(own.size()));
        });
        run(1, 1s);
        CHECK(notes() == "100: a name that is too long to be stored inline 40");
    }
}

TEST_CASE_METHOD(Scene,
                 "an exception from a handler, observer or deferred call comes out of tick") {
    const auto trap = [](const auto&...) { throw std::runtime_error{"trap"}; };
    const Machine healthy = spawn(beat(400ms, "beat"));
    Machine machine = spawn(then(100ms, "ended"));
    Watch watch;
    const auto play_out = [&](const std::string& expected) {
        CHECK(error_of<std::runtime_error>([&] { run(1, 500ms); }) == "trap");
        run(1, 500ms);
        CHECK(notes() == expected);
    };
    SECTION("a handler") {
        machine.go(fragile(100ms, "oops"));
        scheduler.on_error(trap);
        play_out("400: beat; 800: beat");
    }
    SECTION("an observer") {
        watch = scheduler.observe(trap);
        play_out("100: ended; 400: beat; 800: beat");
    }
    SECTION("a deferred call") {
        machine.push([&]() -> State {
            co_await next_frame();
            scheduler.defer(trap);
        });
        play_out("100: ended; 400: beat; 800: beat");
    }
}

TEST_CASE_METHOD(Scene,
                 "a tick that is negative, NaN or too long is refused, and changes nothing") {
    const Machine machine = spawn(then(all(hear("bell"), then(frames(2), "frames")), ""));
    const Mentioning too_long{"would overflow the clock", "Check its unit"};
    run(1, 10ms);
    bell.send();
    CHECK(error_of([&] { scheduler.tick(-1ns); }) ==
          Mentioning{"negative dt", "Pass zero or more"});
    CHECK(error_of([&] { scheduler.tick(Seconds{-1e-12}); }) ==
          Mentioning{"negative dt", "Pass zero or more"});
    CHECK(error_of([&] { scheduler.tick(Seconds{nan_value}); }) ==
          Mentioning{"(NaN). Check the arithmetic"});
    CHECK(error_of([&] { scheduler.tick(Seconds{1e300}); }) == too_long);
    CHECK(error_of([&] { scheduler.tick(std::chrono::hours::max()); }) == too_long);
    CHECK(error_of([&] { scheduler.tick(Duration::max() - 1ms); }) == too_long);
    CHECK(notes().empty());
    run(1, 10ms);
    CHECK(notes() == "10: frames, bell");
}

TEST_CASE_METHOD(Scene, "a tick from a state's code is refused") {
    const auto try_to_tick = [&] { return error_of([&] { scheduler.tick(1s); }); };
    std::string in_spawn;
    std::string in_tick;
    std::string in_exit;
    Machine machine = spawn([&]() -> State {
        auto guard = on_exit([&] { in_exit = try_to_tick(); });
        in_spawn = try_to_tick();
        co_await 10ms;
        in_tick = try_to_tick();
        co_await never();
    });
    run(1, 100ms);
    machine.stop();
    CHECK(in_spawn == Mentioning{"'lambda'", "faults_test.cpp:", "tick was called from inside"});
    CHECK(in_tick == Mentioning{"'lambda'", "faults_test.cpp:", "tick was called from inside"});
    CHECK(in_exit == Mentioning{"tick was called from inside", "Call it from the game loop"});
    CHECK(scheduler.now() == 100ms);
}

TEST_CASE_METHOD(Scene, "an empty state, an empty machine or a bad speed is refused") {
    Machine machine = spawn(idle());
    Machine empty;
    CHECK(error_of([&] { spawn(State{}).detach(); }) == empty_state);
    CHECK(error_of([&] { spawn([] { return State{}; }).detach(); }) == empty_state);
    CHECK(error_of([&] { machine.go(State{}); }) == empty_state);
    CHECK(error_of([&] { machine.push(State{}); }) == empty_state);
    CHECK(error_of([&] { empty.go(walk()); }) ==
          Mentioning{"an empty Machine", "Scheduler::spawn first"});
    CHECK(error_of([&] { empty.push(walk()); }) ==
          Mentioning{"an empty Machine", "Scheduler::spawn first"});
    for (const double speed : {-1.0, nan_value, std::numeric_limits<double>::infinity()})
        CHECK(error_of([&] { machine.set_speed(speed); }) ==
              Mentioning{"set_speed", "Pass zero or more"});
    CHECK(machine.state() == "idle");
    CHECK(machine.speed() == 1);
    CHECK(notes() == "0: enter idle");
}

TEST_CASE_METHOD(Scene, "an exception from making a state leaves the machine as it was") {
    const auto maker = [](const std::string&) -> State { throw std::runtime_error{"oops"}; };
    Machine machine = spawn(beat(100ms, "beat"));
    CHECK(error_of<std::runtime_error>([&] { machine.go(maker, std::string(40, 'x')); }) == "oops");
    CHECK(error_of<std::runtime_error>([&] { machine.push(maker, ""); }) == "oops");
    CHECK(error_of<std::runtime_error>([&] { spawn(maker, "").detach(); }) == "oops");
    run(1, 100ms);
    CHECK(notes() == "100: beat");
}

TEST_CASE_METHOD(Scene, "a wait that makes no sense fails its machine, and says where and why") {
    catch_faults();
    const auto fault_of = [&](auto state) {
        const Machine machine = spawn(state);
        CHECK_FALSE(machine.running());
        std::string message = faults();
        CHECK(message == Mentioning{"lambda", "faults_test.cpp:"});
        return message;
    };
    CHECK(fault_of([]() -> State { co_await Seconds{nan_value}; }) ==
          Mentioning{"(NaN). Check the arithmetic"});
    CHECK(fault_of([]() -> State { co_await within(Seconds{nan_value}, never()); }) ==
          Mentioning{"(NaN). Check the arithmetic"});
    CHECK(fault_of([]() -> State { co_await over(Seconds{nan_value}, [](float) {}); }) ==
          Mentioning{"(NaN). Check the arithmetic"});
    CHECK(fault_of([&]() -> State { co_await input.pressed(Key::jump, Seconds{nan_value}); }) ==
          Mentioning{"(NaN). Check the arithmetic"});
    CHECK(fault_of([]() -> State { co_yield State{}; }) == empty_state);
    CHECK(fault_of([]() -> State { co_yield exit_to(State{}); }) == empty_state);
    CHECK(fault_of([]() -> State { co_await State{}; }) == empty_state);
    CHECK(fault_of([]() -> State { co_await Task<int>{}; }) == empty_state);
    CHECK(fault_of([]() -> State { co_await on(0s, State{}); }) == empty_state);
    CHECK(fault_of([]() -> State { co_await race(std::vector<State>{}); }) ==
          Mentioning{"empty vector has no winner", "Check for that first"});
    CHECK(fault_of([&]() -> State { co_await input.chord(std::vector<Key>{}, 1s); }) ==
          Mentioning{"has no actions. Give it at least one"});
    CHECK(fault_of([&]() -> State { co_await input.sequence(std::vector<Key>(17), 1s); }) ==
          Mentioning{"at most 16 actions. Split it"});
    // NOLINTBEGIN(bugprone-use-after-move)
    CHECK(fault_of([]() -> State {
              auto wait = race(0s, never());
              co_await std::move(wait);
              co_await std::move(wait);
          }) == Mentioning{"has been used or moved from", "Make a new one"});
    CHECK(fault_of([]() -> State {
              auto wait = next_frame();
              co_await race(std::move(wait), 0s);
              co_await race(std::move(wait), 0s);
          }) == Mentioning{"has been used or moved from", "Make a new one"});
    // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE_METHOD(Scene, "a wait on a signal of another scheduler fails its machine") {
    catch_faults();
    Scheduler other;
    const Signal<> foreign{other};
    const Machine machine = spawn([&]() -> State { co_await foreign; });
    CHECK(faults() ==
          Mentioning{"lambda", "faults_test.cpp:", "of another scheduler. Make that with"});
}

TEST_CASE_METHOD(Scene, "a wait too long for Duration never ends") {
    run(1, 1s);
    Machine machine = spawn(
        then(race(Duration::max(), Duration::max() - 1ms, Seconds{1e300}, std::chrono::hours::max(),
                  frames(UINT64_MAX), Seconds{std::numeric_limits<double>::infinity()},
                  over(Seconds{1e300}, [](float) {})),
             "ended"));
    run(1, 24h * 365 * 100);
    machine.push(brief(1s));
    run(1, 24h * 365 * 100);
    machine.set_speed(1e300);
    run(2, 1s);
    CHECK(machine.state() == "then");
}

TEST_CASE_METHOD(Scene, "a race or all that has been awaited is refused as a branch") {
    catch_faults();
    const auto reuse = [&](auto wait) -> State {
        co_await std::move(wait);
        co_await all(std::move(wait), busy("unstarted")); // NOLINT(bugprone-use-after-move)
    };
    const auto fault_of = [&](auto wait) {
        spawn(reuse, std::move(wait)).detach();
        return faults();
    };
    std::vector<Task<int>> tasks;
    tasks.push_back(give(1, 0s));
    const Mentioning used{"has been used or moved from"};
    CHECK(fault_of(race(0s, never(), bell)) == used);
    CHECK(fault_of(within(0s, all(give(1, 1s), hit))) == used);
    const std::string of_a_vector = fault_of(all(std::move(tasks)));
    CHECK(of_a_vector == used);
}

#ifdef FAULTS_READS_STDERR
TEST_CASE_METHOD(Scene, "a printed fault names its state once") {
    const bool is_own = GENERATE(false, true);
    const Machine thrown = spawn(throwing);
    const Machine printed = spawn(is_own ? misusing : throwing);
    const std::string text =
        stderr_of([&] { error_of<std::exception>([&] { scheduler.tick(1s); }); });

    const std::string name = is_own ? "in 'misusing'" : "in 'throwing'";
    CHECK(text == Mentioning{"costate: a fault was not thrown", name,
                             is_own ? "it awaits an empty State" : "no path"});
    CHECK(text.find(name) == text.rfind(name));
    CHECK(text.rfind("costate: ") == 0);
}
#endif

TEST_CASE_METHOD(Scene, "an exception in a branch shows in the tick that threw it") {
    const Duration delay = GENERATE(0ms, 5ms);
    const Machine machine = spawn([&]() -> State {
        co_await frames(3);
        co_await all(never(), fail("oops", delay));
    });
    run(2, 10ms);
    SECTION("to the handler") {
        catch_faults();
        run(1, 10ms);
        CHECK(notes() == (delay == 0ms ? "20: fault in lambda" : "25: fault in lambda"));
        run(5, 10ms);
        CHECK(faults() == "oops");
    }
    SECTION("or out of tick") {
        CHECK(error_of<std::runtime_error>([&] { run(1, 10ms); }) == "oops");
        CHECK_NOTHROW(run(5, 10ms));
    }
}
