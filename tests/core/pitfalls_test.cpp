// Faults that are common in other state machines, timers and input layers.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <stdexcept>

namespace {

State count_laps(int& laps, Duration period) {
    for (;; ++laps)
        co_await period;
}

State hand_back(int& handovers);

State hand_over(int& handovers) {
    co_await 100ms;
    ++handovers;
    co_yield hand_back(handovers);
}

State hand_back(int& handovers) {
    co_await 100ms;
    ++handovers;
    co_yield hand_over(handovers);
}

State options(Scene& scene);

State title(Scene& scene) {
    co_await scene.input.pressed(Key::confirm);
    co_yield options(scene);
}

State options(Scene& scene) {
    co_await scene.input.pressed(Key::confirm);
    co_yield title(scene);
}

State air(Scene& scene);

State ground(Scene& scene) {
    co_await scene.input.pressed(Key::jump);
    co_yield air(scene);
}

State air(Scene& scene) {
    auto guard = scene.scope("air");
    co_yield ground(scene);
}

State stage(Scene& scene, int number) {
    int visits = 0;
    scene.note("stage", number * 10 + ++visits);
    co_await 500ms;
    if (number < 3)
        co_yield stage(scene, number + 1);
}

State play(Scene& scene) {
    co_await stage(scene, 1);
}

State level(Scene& scene) {
    co_await title(scene);
}

State world(Scene& scene) {
    co_await level(scene);
}

} // namespace

TEST_CASE_METHOD(Scene, "a looping timer keeps its overshoot") {
    int laps = 0;
    int handovers = 0;
    const Machine looping = spawn(count_laps(laps, 100ms));
    const Machine handing = spawn(hand_over(handovers));
    run(625, 16ms);
    CHECK(laps == 100);
    CHECK(handovers == 100);
}

TEST_CASE_METHOD(Scene, "a timer shorter than a frame keeps its rate") {
    const Duration dt = GENERATE(5ms, 200ms);
    int laps = 0;
    const Machine machine = spawn(count_laps(laps, 10ms));
    run(static_cast<int>(2s / dt), dt);
    CHECK(laps == 200);
}

TEST_CASE_METHOD(Scene, "a timer stands still in a pause, while the menu's runs") {
    Machine game = spawn(then(1000ms, "game"));
    run(4, 100ms);
    game.pause();
    const Machine menu = spawn(then(500ms, "menu"));
    run(50, 100ms);
    game.resume();
    run(5, 100ms);
    CHECK(notes() == "900: menu");
    run(1, 100ms);
    CHECK(notes() == "6000: game");
}

TEST_CASE_METHOD(Scene, "a timer takes twice the ticks at half speed") {
    Machine game = spawn(then(1000ms, "game"));
    game.set_speed(0.5);
    run(19, 100ms);
    CHECK(game.running());
    run(1, 100ms);
    CHECK(notes() == "2000: game");
}

TEST_CASE_METHOD(Scene, "a tap between two frames is a press and a release") {
    const Machine press = spawn(then(input.pressed(Key::jump), "pressed"));
    const Machine release = spawn(then(input.released(Key::jump), "released"));
    run(4, 10ms);
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "40: pressed, released");
    CHECK_FALSE(input.down(Key::jump));
}

TEST_CASE_METHOD(Scene, "one press makes one transition between screens that both wait for it") {
    const Machine machine = spawn(title(*this));
    const Watch watch = note_transitions();
    run(2, 10ms);
    tap(Key::confirm);
    run(8, 10ms);
    CHECK(machine.state() == "options");
    tap(Key::confirm);
    run(1, 10ms);
    CHECK(notes() == "20: title>options; 100: options>title");
}

TEST_CASE_METHOD(Scene, "an early jump is remembered for its window, and used once") {
    const auto fall = [&](Duration landing) -> State {
        co_await landing;
        note("jumped", co_await within(5ms, input.pressed(Key::jump, 100ms)));
        co_await 10ms;
        note("again", co_await within(5ms, input.pressed(Key::jump, 100ms)));
    };
    const auto land_at = [&](Duration landing) {
        const Machine machine = spawn(fall(landing));
        run(100, 10ms);
        tap(Key::jump);
        run(100, 10ms);
        return notes();
    };
    SECTION("in time") {
        CHECK(land_at(1080ms) == "1080: jumped 1; 1095: again 0");
    }
    SECTION("too late") {
        CHECK(land_at(1120ms) == "1125: jumped 0; 1140: again 0");
    }
}

TEST_CASE_METHOD(Scene, "a nested state that leaves as it enters is reported in order, each time") {
    const Machine machine = spawn(then(ground(*this), "finished"));
    const Watch watch = note_transitions();
    run(1, 10ms);
    tap(Key::jump);
    run(4, 10ms);
    tap(Key::jump);
    run(4, 10ms);
    CHECK(notes() == "10: then/ground>air, enter air, exit air, then/air>ground; "
                     "50: then/ground>air, enter air, exit air, then/air>ground");
    CHECK(machine.state() == "ground");
}

TEST_CASE_METHOD(Scene, "the outgoing state does not run again after its parent has decided") {
    int angle = 0;
    const auto turn = [&]() -> State { co_await each_frame([&](float) { angle += 5; }); };
    const auto drive = [&]() -> State {
        note("drive reads", angle);
        co_await never();
    };
    const Machine machine = spawn([&]() -> State {
        co_await race(turn(), frames(10));
        note("parent zeroes", std::exchange(angle, 0));
        co_yield drive();
    });
    run(20, 10ms);
    CHECK(notes() == "90: parent zeroes 45, drive reads 0");
    CHECK(angle == 0);
}

TEST_CASE_METHOD(Scene, "a condition that was true earlier does not count later") {
    const auto in_range = [&] { return scheduler.now() >= 100ms && scheduler.now() <= 250ms; };
    const Machine machine = spawn([&]() -> State {
        co_await 300ms;
        co_await race(on(until(in_range), walk()), on(0s, idle()));
    });
    const Machine late = spawn([&]() -> State {
        co_await 300ms;
        co_await until(in_range);
        note("in range");
    });
    run(20, 50ms);
    CHECK(notes() == "300: enter idle");
}

TEST_CASE_METHOD(Scene, "a timer does not outlive its state") {
    const auto slow = [&]() -> Task<> {
        co_await 500ms;
        note("after the timer");
        co_yield swim();
    };
    const Machine machine =
        spawn([&]() -> State { co_await race(slow(), on(input.pressed(Key::jump), walk())); });
    run(2, 100ms);
    tap(Key::jump);
    run(18, 100ms);
    CHECK(notes() == "200: enter walk");
    CHECK(machine.state() == "walk");
}

TEST_CASE_METHOD(Scene, "cancelling a state cancels what it waits on, innermost first") {
    const auto around = [&](const char* name, State inner) -> State {
        auto guard = on_exit([&] { note(name); });
        co_await std::move(inner);
        note("after a wait");
    };
    Machine machine = spawn(around("state", around("child", brief(1000ms))));
    run(3, 100ms);
    machine.stop();
    run(27, 100ms);
    CHECK(notes() == "0: enter brief; 300: exit brief, child, state");
}

TEST_CASE_METHOD(Scene, "the loser of a race stops what it had started") {
    int speed = 0;
    int position = 0;
    const auto stroll = [&]() -> Task<> {
        speed = 3;
        auto guard = on_exit([&] {
            speed = 0;
            note("halt");
        });
        co_await never();
    };
    const Machine physics = spawn(then(each_frame([&](float) { position += speed; }), ""));
    const Machine machine = spawn([&]() -> State {
        co_await race(stroll(), bell);
        note("speed", speed);
        note("position", position);
    });
    run(4, 10ms);
    bell.send();
    run(16, 10ms);
    CHECK(notes() == "40: halt, speed 0, position 12");
    CHECK(position == 12);
}

TEST_CASE_METHOD(Scene, "the author decides whether a parent or its child gets a press") {
    const auto child = [&]() -> State { co_await on(input.pressed(Key::jump), swim()); };
    const auto after_a_press = [&](auto branches) {
        const Machine machine = spawn(then(std::move(branches), "finished"));
        run(3, 10ms);
        tap(Key::jump);
        run(7, 10ms);
        return notes();
    };
    SECTION("bubbling") {
        CHECK(after_a_press(race(child(), on(input.pressed(Key::jump), walk()))) ==
              "30: enter swim");
    }
    SECTION("pre-emption") {
        CHECK(after_a_press(race(on(input.pressed(Key::jump), walk()), child())) ==
              "30: enter walk");
    }
}

TEST_CASE_METHOD(Scene, "history is a choice: a pop goes on, and a new entry starts afresh") {
    Machine machine = spawn(play(*this));
    run(7, 100ms);
    machine.push(then(1s, "unpaused"));
    run(14, 100ms);
    CHECK(notes() == "0: stage 11; 500: stage 21; 1700: unpaused; 2000: stage 31");
    machine.go([&]() -> State { co_await on(100ms, play, *this); });
    run(1, 100ms);
    CHECK(notes() == "2200: stage 11");
}

TEST_CASE_METHOD(Scene, "one observer sees changes three levels down, with their place") {
    const Machine machine = spawn(world(*this));
    const Watch watch = note_transitions();
    for (int tick = 1; tick <= 6; ++tick) {
        if (tick == 2 || tick == 4)
            tap(Key::confirm);
        run(1, 10ms);
    }
    CHECK(notes() == "10: level/title>options; 30: level/options>title");
}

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
