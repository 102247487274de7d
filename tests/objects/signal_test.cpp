#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cstdint>
#include <limits>
#include <memory>

namespace {

/// Notes `what` each time that the wait from `make` ends.
template <class Make>
State each(Scene& scene, const char* what, Make make) {
    for (;;) {
        co_await make();
        scene.note(what);
    }
}

State presses(Scene& scene, Key key, const char* what) {
    return each(scene, what, [&scene, key] { return scene.input.pressed(key); });
}

State releases(Scene& scene, Key key, const char* what) {
    return each(scene, what, [&scene, key] { return scene.input.released(key); });
}

} // namespace

TEST_CASE_METHOD(Scene, "an event goes to every machine that waits for it, and is then gone") {
    const Machine first = spawn(feel("first"));
    hit.send(1);
    const Machine second = spawn(feel("second"));
    run(1, 10ms);
    const Machine late = spawn(feel("late"));
    run(1, 10ms);
    CHECK(notes() == "0: first 1, second 1");
}

TEST_CASE_METHOD(Scene, "every machine gets its own copy of an event's value") {
    Signal<std::string> word{scheduler};
    const auto listen = [&]() -> State { note(co_await word); };
    const Machine first = spawn(listen);
    const Machine second = spawn(listen);
    word.send("a word too long to be stored inline");
    run(1, 10ms);
    CHECK(notes() == "0: a word too long to be stored inline, a word too long to be stored inline");
}

TEST_CASE_METHOD(Scene, "a filtered wait ends at the next event that matches") {
    const Machine machine = spawn([&]() -> State {
        note("heavy", co_await hit.when([](int damage) { return damage >= 10; }));
    });
    for (const int damage : {3, 12, 20})
        hit.send(damage);
    run(1, 10ms);
    CHECK(notes() == "0: heavy 12");
}

TEST_CASE_METHOD(Scene, "a wait begun during a delivery gets the next event, not that one") {
    Machine spawned;
    Machine thawed;
    Machine restarted;
    const Machine first = spawn([&]() -> State {
        note("first", co_await hit);
        spawned = spawn(feel("spawned"));
        thawed.resume();
        restarted.go(feel("restarted"));
        co_yield feel("successor");
    });
    thawed = spawn(feel("thawed"));
    thawed.pause();
    restarted = spawn(feel("replaced"));
    hit.send(1);
    hit.send(2);
    run(1, 10ms);
    CHECK(notes() == "0: first 1, successor 2, thawed 2, restarted 2, spawned 2");
}

TEST_CASE_METHOD(Scene, "a machine stopped or paused during a delivery does not get the event") {
    Machine stopped;
    Machine paused;
    const Machine first = spawn([&]() -> State {
        co_await bell;
        stopped = {};
        paused.pause();
    });
    stopped = spawn(hear("stopped"));
    paused = spawn(hear("paused"));
    const Machine last = spawn(hear("last"));
    bell.send();
    run(1, 10ms);
    paused.resume();
    run(1, 10ms);
    CHECK(notes() == "0: last");
}

TEST_CASE_METHOD(Scene, "the first branch of a race that wants an event takes it, and goes on") {
    const auto odd = [&] { return hit.when([](int value) { return value % 2 == 1; }); };
    const Machine machine = spawn(then(race(each(*this, "odd", odd), feel("b"), feel("c")), ""));
    for (const int value : {1, 2, 3})
        hit.send(value);
    run(1, 10ms);
    CHECK(notes() == "0: odd, b 2, odd");
}

TEST_CASE_METHOD(Scene,
                 "an event that a child changes state on does not bubble, and the next does") {
    const auto child = [&]() -> State { co_await on(bell, idle()); };
    const Machine machine = spawn([&]() -> State { co_await race(child(), on(bell, walk())); });
    bell.send();
    run(1, 10ms);
    bell.send();
    run(1, 10ms);
    CHECK(notes() == "0: enter idle; 10: exit idle, enter walk");
}

TEST_CASE_METHOD(Scene, "every branch of an all gets its own turn at an event") {
    Machine machine;
    const auto play_out = [&](const std::string& expected) {
        bell.send();
        run(1, 10ms);
        CHECK(notes() == expected);
    };
    SECTION("side by side") {
        machine = spawn(then(all(hear("a"), hear("b")), ""));
        play_out("0: a, b");
    }
    SECTION("each with a race of its own") {
        machine = spawn(then(all(race(hear("a"), hear("x")), race(hear("b"), hear("y"))), ""));
        play_out("0: a, b");
    }
    SECTION("before a later branch of a race") {
        machine = spawn(then(race(all(hear("a"), hear("b")), hear("x")), ""));
        play_out("0: a, b");
    }
    SECTION("unless an earlier branch of a race took it") {
        machine = spawn(then(race(hear("a"), all(hear("x"), hear("y"))), ""));
        play_out("0: a");
    }
}

TEST_CASE_METHOD(Scene, "queued events outlive their signal or input, and no more come") {
    auto signal = std::make_unique<Signal<int>>(scheduler);
    auto keys = std::make_unique<Input<Key>>(scheduler);
    const auto large = [](int value) { return value > 1; };
    const Machine second = spawn(then(signal->when(large), "signal"));
    const Machine press = spawn(then(keys->pressed(Key::jump), "press"));
    const Machine waiting = spawn([&]() -> State {
        co_await within(1s,
                        race(signal->when([](int) { return false; }), keys->until_down(Key::up)));
        note("gave up");
    });
    signal->send(1);
    signal->send(2);
    keys->press(Key::jump);
    signal.reset();
    keys.reset();
    run(2, 500ms);
    CHECK(notes() == "0: signal, press; 1000: gave up");
}

TEST_CASE_METHOD(Scene, "waits and queued events follow a signal that is moved") {
    const Machine machine = spawn([&]() -> State {
        const auto [one, two] = co_await all(hit, hit.when([](int value) { return value == 2; }));
        note("sum", one + two);
    });
    hit.send(1);
    Signal<int> moved = std::move(hit);
    moved.send(2);
    run(1, 10ms);
    CHECK(notes() == "0: sum 3");
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK(error_of([&] { hit.send(3); }) == Mentioning{"has been moved from. Use the one"});
}

TEST_CASE_METHOD(Scene, "presses and releases are events, and a key repeat is not") {
    const Machine machine =
        spawn(then(all(presses(*this, Key::jump, "down"), releases(*this, Key::jump, "up")), ""));
    input.release(Key::jump);
    input.press(Key::jump);
    input.press(Key::jump);
    tap(Key::attack);
    run(1, 10ms);
    input.press(Key::jump);
    run(1, 10ms);
    input.release(Key::jump);
    tap(Key::jump);
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "0: down; 20: up, down, up, down, up");
}

TEST_CASE_METHOD(Scene, "down and value read the input as of the events delivered so far") {
    const Machine machine = spawn([&]() -> State {
        co_await input.pressed(Key::jump);
        note("jump", input.down(Key::jump));
        note("left", input.value(Key::left));
    });
    tap(Key::jump);
    input.press(Key::left);
    CHECK_FALSE(input.down(Key::left));
    CHECK(input.value(Key::left) == 0);
    run(1, 10ms);
    CHECK(notes() == "0: jump 1, left 0");
    CHECK_FALSE(input.down(Key::jump));
    CHECK(input.value(Key::left) == 1);
}

TEST_CASE_METHOD(Scene, "an analog action is down from 0.5, and up again below 0.3") {
    const Machine machine =
        spawn(then(all(presses(*this, Key::up, "down"), releases(*this, Key::up, "up")), ""));
    for (const float amount : {0.49F, 0.5F, 0.3F, 0.9F, 0.29F, 0.49F, 1.0F}) {
        input.set(Key::up, amount);
        run(1, 1ms);
        CHECK(input.value(Key::up) == amount);
    }
    CHECK(notes() == "1: down; 4: up; 6: down");
}

TEST_CASE_METHOD(Scene, "an axis is the difference of two amounts, each kept from 0 to 1") {
    input.set(Key::left, 0.25F);
    input.set(Key::right, 7);
    input.set(Key::up, -1);
    run(1, 1ms);
    CHECK(input.axis(Key::left, Key::right) == 0.75F);
    CHECK(input.axis(Key::right, Key::up) == -1);
    CHECK(error_of([&] { input.set(Key::left, std::numeric_limits<float>::quiet_NaN()); }) ==
          Mentioning{"NaN"});
}

TEST_CASE_METHOD(Scene, "an action may have any value of its enum") {
    enum class Sparse : std::int64_t { low = INT64_MIN, minus = -1, high = INT64_MAX };
    Input<Sparse> keys{scheduler};
    const Machine machine = spawn(then(keys.pressed(Sparse::high), "high"));
    keys.press(Sparse::low);
    keys.press(Sparse::high);
    run(1, 1ms);
    CHECK(notes() == "0: high");
    CHECK(keys.down(Sparse::low));
    CHECK_FALSE(keys.down(Sparse::minus));
}

TEST_CASE_METHOD(Scene, "release_all releases what is down, or queued to be") {
    const Machine machine =
        spawn(then(all(releases(*this, Key::jump, "jump"), releases(*this, Key::left, "left"),
                       releases(*this, Key::up, "up")),
                   ""));
    input.press(Key::jump);
    input.set(Key::up, 0.4F);
    run(1, 10ms);
    input.press(Key::left);
    input.release_all();
    run(1, 10ms);
    CHECK(notes() == "10: jump, left");
    CHECK(input.value(Key::up) == 0);
}

TEST_CASE_METHOD(Scene, "clear forgets queued events, the buffer and what is down") {
    input.press(Key::attack);
    run(1, 10ms);
    const Machine machine =
        spawn(then(all(presses(*this, Key::jump, "jump"), hear("bell"),
                       releases(*this, Key::attack, "released"),
                       then(input.sequence({Key::attack, Key::jump}, 1s), "combo")),
                   ""));
    input.press(Key::jump);
    bell.send();
    input.clear();
    CHECK_FALSE(input.down(Key::attack));
    CHECK_FALSE(input.take(Key::attack, 1s));
    run(1, 10ms);
    input.press(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "10: bell; 20: jump");
}

TEST_CASE_METHOD(Scene, "take gives a press of the latest tick once, to whoever asks first") {
    const auto poll = [&](const char* name) -> State {
        co_await each_frame([&](float) {
            if (input.take(Key::jump))
                note(name);
        });
    };
    const Machine first = spawn(poll("first"));
    const Machine second = spawn(poll("second"));
    tap(Key::jump);
    tap(Key::attack);
    tap(Key::up);
    CHECK_FALSE(input.take(Key::attack));
    run(1, 10ms);
    CHECK(input.take(Key::attack));
    CHECK_FALSE(input.take(Key::attack));
    run(1, 10ms);
    CHECK_FALSE(input.take(Key::up));
    CHECK(notes() == "0: first");
}

TEST_CASE_METHOD(Scene, "take looks back as far as its window, for a press that no wait took") {
    const Machine machine = spawn(presses(*this, Key::attack, "attack"));
    tap(Key::jump);
    tap(Key::attack);
    run(10, 10ms);
    CHECK_FALSE(input.take(Key::attack, 1s));
    CHECK_FALSE(input.take(Key::jump, 99ms));
    CHECK(input.take(Key::jump, 100ms));
    CHECK_FALSE(input.take(Key::jump, 100ms));
}

TEST_CASE_METHOD(Scene, "a buffered wait takes an earlier press as it begins or thaws") {
    Machine machine = spawn(each(*this, "jump", [&] { return input.pressed(Key::jump, 100ms); }));
    SECTION("after a pushed state") {
        machine.push(then(60ms, "popped"));
        tap(Key::jump);
        run(10, 20ms);
        CHECK(notes() == "60: popped, jump");
    }
    SECTION("after a pause") {
        machine.pause();
        tap(Key::jump);
        run(3, 20ms);
        machine.resume();
        run(10, 20ms);
        CHECK(notes() == "60: jump");
    }
    SECTION("but not one that is too old") {
        machine.push(then(101ms, "popped"));
        tap(Key::jump);
        run(10, 20ms);
        tap(Key::jump);
        run(1, 20ms);
        CHECK(notes() == "101: popped; 200: jump");
    }
}

TEST_CASE_METHOD(Scene, "a wait without a window ignores the buffer") {
    tap(Key::jump);
    run(1, 10ms);
    const Machine machine = spawn(presses(*this, Key::jump, "jump"));
    run(1, 10ms);
    CHECK(notes().empty());
}

TEST_CASE_METHOD(Scene, "a press that a filter declines is left to later branches and the buffer") {
    bool allowed = false;
    const auto filtered = [&] {
        return input.pressed(Key::jump, 1s).when([&] { return allowed; });
    };
    Machine machine = spawn(then(race(filtered(), presses(*this, Key::jump, "later")), "first"));
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "0: later");

    machine.go(then(filtered(), "first"));
    tap(Key::jump);
    run(1, 10ms);
    machine.go(then(filtered(), "declined the buffer"));
    allowed = true;
    machine.go(then(filtered(), "took the buffer"));
    CHECK(notes() == "20: took the buffer");
    CHECK_FALSE(input.take(Key::jump, 1s));
}

TEST_CASE_METHOD(Scene, "until_down and until_up end at once if so, else at that very event") {
    const Machine machine = spawn([&]() -> State {
        co_await input.until_up(Key::jump);
        note("already up");
        co_await input.until_down(Key::jump);
        co_await input.until_down(Key::jump);
        note("down");
        co_await input.until_up(Key::jump);
        note("up");
    });
    run(1, 10ms);
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "0: already up; 10: down, up");
}

TEST_CASE_METHOD(Scene, "until_down takes no event") {
    const auto watch = [&]() -> State {
        co_await input.until_down(Key::jump);
        co_yield idle();
    };
    const Machine machine = spawn(then(race(watch(), presses(*this, Key::jump, "pressed")), ""));
    const Machine other = spawn(then(input.until_down(Key::up), "up"));
    input.press(Key::jump);
    input.press(Key::up);
    run(1, 10ms);
    CHECK(notes() == "0: enter idle, pressed, up");
    CHECK(input.take(Key::up));
}

TEST_CASE_METHOD(Scene, "until_up sees a release that a pause or clear hides from released") {
    input.press(Key::jump);
    run(1, 10ms);
    Machine machine = spawn(then(
        all(then(input.released(Key::jump), "released"), then(input.until_up(Key::jump), "up")),
        ""));
    const auto play_out = [&] {
        run(2, 10ms);
        CHECK(notes() == "20: up");
    };
    SECTION("a pause") {
        machine.pause();
        input.release(Key::jump);
        run(1, 10ms);
        machine.resume();
        play_out();
    }
    SECTION("clear") {
        run(1, 10ms);
        input.clear();
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "a chord is the press that has all down, the first not too long before") {
    const Machine machine =
        spawn(each(*this, "chord", [&] { return input.chord({Key::jump, Key::attack}, 50ms); }));
    const auto play = [&](Key first, Duration gap, Key second) {
        input.press(first);
        run(1, gap);
        input.press(second);
        input.release_all();
        run(1, 1s - gap);
    };
    play(Key::jump, 50ms, Key::attack);
    play(Key::attack, 0ms, Key::jump);
    play(Key::jump, 51ms, Key::attack);
    play(Key::jump, 10ms, Key::up);
    CHECK(notes() == "50: chord; 1000: chord");

    tap(Key::jump);
    tap(Key::attack);
    run(1, 1s);
    CHECK(notes().empty());

    for (const Key key : {Key::jump, Key::left, Key::attack, Key::right})
        input.press(key);
    run(1, 1s);
    CHECK(notes() == "5000: chord");
}

TEST_CASE_METHOD(Scene, "a sequence is its presses in order, with no other between, in time") {
    const Machine machine = spawn(each(*this, "combo", [&] {
        return input.sequence({Key::down, Key::down, Key::attack}, 200ms);
    }));
    const auto play = [&](std::initializer_list<Key> keys, Duration gap) {
        const Duration end = scheduler.now() + 1s;
        for (const Key key : keys) {
            tap(key);
            run(1, gap);
        }
        run(1, end - scheduler.now());
        return notes();
    };
    CHECK(play({Key::down, Key::down, Key::attack}, 100ms) == "200: combo");
    CHECK(play({Key::down, Key::down, Key::down, Key::attack}, 100ms) == "1300: combo");
    CHECK(play({Key::down, Key::down, Key::attack}, 101ms).empty());
    CHECK(play({Key::down, Key::up, Key::down, Key::attack}, 10ms).empty());
    CHECK(play({Key::down, Key::attack, Key::down}, 10ms).empty());
}

TEST_CASE_METHOD(Scene, "a chord or sequence takes its last press from later branches") {
    const std::vector keys{Key::down, Key::attack};
    const Machine machine = spawn(
        then(race(each(*this, "sequence", [&] { return input.sequence(keys, 1s); }),
                  each(*this, "chord", [&] { return input.chord({Key::up, Key::attack}, 1s); }),
                  presses(*this, Key::attack, "plain")),
             ""));
    for (const Key key : {Key::attack, Key::down, Key::attack})
        tap(key);
    input.press(Key::up);
    input.press(Key::attack);
    run(1, 10ms);
    CHECK(notes() == "0: plain, sequence, chord");
    CHECK_FALSE(input.take(Key::attack));
}

TEST_CASE_METHOD(Scene, "mute keeps presses from later branches, and leaves them in the buffer") {
    const auto swing = [&]() -> State {
        co_await race(200ms, input.mute());
        co_await input.pressed(Key::jump, 150ms);
        note("buffered");
        co_await never();
    };
    const Machine machine = spawn(
        then(race(presses(*this, Key::up, "earlier"), swing(), presses(*this, Key::jump, "later"),
                  releases(*this, Key::jump, "released"), hear("bell")),
             ""));
    run(1, 100ms);
    tap(Key::jump);
    tap(Key::up);
    bell.send();
    run(2, 100ms);
    input.press(Key::jump);
    run(1, 100ms);
    CHECK(notes() == "100: released, earlier, bell; 200: buffered; 300: later");
}

TEST_CASE_METHOD(Scene, "mute does not reach other regions, machines or inputs") {
    Input<Key> second{scheduler};
    const Machine machine =
        spawn(then(all(race(input.mute(), then(second.pressed(Key::jump), "input")),
                       presses(*this, Key::jump, "region")),
                   ""));
    const Machine other = spawn(presses(*this, Key::jump, "machine"));
    tap(Key::jump);
    second.press(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "0: region, machine, input");
}
