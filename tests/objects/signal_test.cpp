#include "each.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <memory>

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
