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

TEST_CASE_METHOD(Skipping, "fast_forward checks conditions at each deadline, and after the last") {
    Machine machine = spawn([&]() -> State {
        const Stopwatch watch = co_await stopwatch();
        co_await race(beat(1s, "beat"), until([&] { return watch.elapsed() >= 2s; }));
        note("seen");
        bool is_open = false;
        co_await all(over(1s, [&](float progress) { is_open = progress == 1; }),
                     until([&] { return is_open; }));
        note("open");
    });
    CHECK(machine.fast_forward());
    CHECK(notes() == "0: beat, seen, open");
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

TEST_CASE_METHOD(Scene, "fast_forward passes frames of a sixtieth of a second") {
    int updates = 0;
    Machine scene{scheduler};
    const Stopwatch watch = scene.stopwatch();
    const auto mark = [&](const char* what) {
        note(what, static_cast<double>(watch.elapsed() / 1ms));
    };
    scene.go([&]() -> State {
        co_await frames(61);
        mark("frames");
        while (++updates < 30) {
            const float dt = co_await next_update();
            CHECK(dt == 1.0F / 60);
        }
        co_await each_frame([&](float) { return ++updates == 62; });
        mark("updates");
        co_await race(each_frame([&](float) { ++updates; }), 500ms);
        mark("timer");
        co_await race(each_frame([&](float) { ++updates; }), until([&] { return updates == 100; }));
        note(skipping() ? "quiet" : "loud");
    });
    scene.set_speed(2);
    const Machine other = spawn(then(next_frame(), "other"));
    CHECK(scene.fast_forward());
    CHECK(notes() == "0: frames 1000, updates 2000, timer 2500, quiet");
    CHECK_FALSE(skipping());
}

TEST_CASE_METHOD(Scene, "fast_forward stops where only an event could end the wait") {
    int drifts = 0;
    Machine scene = spawn([&]() -> State {
        co_await 1s;
        co_await race(input.pressed(Key::confirm), each_frame([&](float) { ++drifts; }));
    });
    CHECK_FALSE(scene.fast_forward());
    CHECK(drifts == 0);
    CHECK(scene.time_in_state() == 1s);
}

TEST_CASE_METHOD(Scene, "fast_forward passes the frames within its limit, and at most an hour's") {
    int updates = 0;
    Machine scene = spawn(then(each_frame([&](float) { return ++updates < 0; }), "ended"));
    CHECK_FALSE(scene.fast_forward(1s));
    CHECK(updates == 60);
    CHECK(error_of([&] { scene.fast_forward(Duration::max()); }) ==
          Mentioning{"an hour of frames"});
}

TEST_CASE_METHOD(Scene, "a skipped machine may skip another, and the timers of the rest stay put") {
    const Machine bystander = spawn(then(500ms, "bystander"));
    Machine inner = spawn(then(all(3s, frames(2)), "inner"));
    Machine outer = spawn([&]() -> State {
        const auto skip_inner = [&]() -> Task<> {
            co_await 1s;
            inner.fast_forward();
        };
        co_await all(then(2s, "later"), skip_inner(), then(5s, "last"));
    });
    CHECK_FALSE(outer.fast_forward(4s));
    run(1, 2s);
    CHECK(notes() == "0: inner, later; 500: bystander; 1000: last");
}
