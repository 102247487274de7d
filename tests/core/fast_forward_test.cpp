#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cmath>

namespace {

struct Skipping : Scene {
    Task<> pan(const char* name, Duration length) {
        co_await over(length, [this, name](float progress) { note(name, progress); });
    }

    State cutscene() {
        const Stopwatch watch = co_await stopwatch();
        co_await all(pan("camera", 2s), pan("gate", 1s));
        bell.send();
        co_await 3s;
        note("over after", Seconds{watch.elapsed()}.count());
    }
};

} // namespace

TEST_CASE_METHOD(Skipping,
                 "fast_forward ends each timer and tween in order, and moves no other clock") {
    const Machine listener = spawn(hear("bell"));
    const Machine bystander = spawn(then(1s, "bystander"));
    Machine machine = spawn(cutscene());
    run(1, 500ms);
    machine.set_speed(GENERATE(0.0, 1.0, 3.0));
    notes();
    CHECK(machine.fast_forward());
    CHECK(notes() == "500: camera 0.5, gate 1, camera 1, over after 5");
    run(1, 500ms);
    CHECK(notes() == "500: bell; 1000: bystander");
}

TEST_CASE_METHOD(Skipping, "fast_forward stops at its limit, and the rest then takes its time") {
    Machine machine = spawn(beat(300ms, "beat"));
    CHECK_FALSE(machine.fast_forward(600ms));
    CHECK_FALSE(machine.fast_forward(100ms));
    CHECK(machine.time_in_state() == 700ms);
    run(1, 500ms);
    CHECK(notes() == "0: beat, beat; 200: beat; 500: beat");
}

TEST_CASE_METHOD(Skipping, "fast_forward checks conditions at each deadline, and passes no frame") {
    Machine machine = spawn([&]() -> State {
        const Stopwatch watch = co_await stopwatch();
        co_await race(beat(1s, "beat"), move("dt"), until([&] { return watch.elapsed() >= 2s; }));
        note("seen");
        co_await next_frame();
        note("next frame");
    });
    CHECK_FALSE(machine.fast_forward());
    CHECK(notes() == "0: beat, seen");
    CHECK(machine.time_in_state() == 2s);
    run(1, 10ms);
    CHECK(notes() == "0: next frame");
}

TEST_CASE_METHOD(Skipping, "fast_forward goes through pushed states, and stops for a pause") {
    Machine machine{scheduler};
    machine.go([&]() -> State {
        co_await 1s;
        machine.pause();
        co_await 1s;
        note("done");
    });
    machine.push(brief(1s));
    CHECK_FALSE(machine.fast_forward());
    CHECK_FALSE(machine.fast_forward());
    CHECK(notes() == "0: enter brief, exit brief");
    machine.resume();
    CHECK(machine.fast_forward());
    CHECK(notes() == "0: done");
    CHECK(Machine{}.fast_forward());
}

TEST_CASE_METHOD(Skipping, "another machine may call fast_forward, and keeps its own time") {
    Machine scene = spawn(brief(1min));
    Machine director = spawn([&]() -> State {
        co_await 50ms;
        note("finished", scene.fast_forward());
        co_await 50ms;
        note("later");
    });
    director.set_speed(0.5);
    run(1, 1s);
    CHECK(notes() == "0: enter brief; 100: exit brief, finished 1; 200: later");
}

TEST_CASE_METHOD(Skipping, "a machine may destroy itself while it is fast-forwarded") {
    Machine machine;
    machine = spawn([&]() -> State {
        co_await 1s;
        machine = {};
        co_await 1s;
        note("went on");
    });
    CHECK(machine.fast_forward());
    CHECK(notes().empty());
}

TEST_CASE_METHOD(Skipping, "a misuse of fast_forward is refused, and a fault is rethrown") {
    Machine machine{scheduler};
    CHECK(error_of([&] {
              machine.go([&]() -> State {
                  machine.fast_forward();
                  co_return;
              });
          }) == Mentioning{"fast_forward was called from the machine's own code", "defer"});
    machine.go(then(fail("oops", 1s), ""));
    CHECK(error_of([&] { machine.fast_forward(Seconds{std::nan("")}); }) == Mentioning{"NaN"});
    CHECK(error_of<std::runtime_error>([&] { machine.fast_forward(); }) == "oops");
}
