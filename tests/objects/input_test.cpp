// An input that is suspended for a menu.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/rewind.hpp>

namespace {

/// Each test runs once with a scheduler that ticks during the menu, and once with one that does
/// not.
struct Menu : Scene {
    void browse(bool ticks) {
        if (ticks)
            run(20, 100ms);
    }

    /// The notes, without their instants.
    std::string said() {
        const std::string text = notes();
        return text.empty() ? text : text.substr(text.find(' ') + 1);
    }
};

} // namespace

TEST_CASE_METHOD(Menu, "a half-entered command survives a menu, and so does the buffer") {
    const bool ticks = GENERATE(false, true);
    const Machine machine =
        spawn(then(input.sequence({Key::down, Key::right, Key::attack}, 400ms), "special"));
    tap(Key::down);
    run(1, 100ms);
    tap(Key::right);
    run(1, 100ms);
    input.suspend();
    tap(Key::confirm);
    browse(ticks);
    CHECK(input.suspended());
    CHECK_FALSE(input.take(Key::right, 1h));
    input.resume();
    CHECK(input.take(Key::right));
    CHECK_FALSE(input.take(Key::down, 198ms));
    CHECK_FALSE(input.take(Key::confirm, 1h));
    tap(Key::attack);
    run(1, 100ms);
    CHECK(notes() == (ticks ? "2200: special" : "200: special"));
}

TEST_CASE_METHOD(Menu, "keys that are held through a menu carry on") {
    const bool ticks = GENERATE(false, true);
    input.press(Key::right);
    input.press(Key::attack);
    run(1, 10ms);
    const Machine walking = spawn(then(input.until_up(Key::right), "stands"));
    const Machine charging = spawn(then(input.released(Key::attack), "fires"));
    input.suspend();
    browse(ticks);
    CHECK_FALSE(input.down(Key::right));
    CHECK(input.value(Key::right) == 0);
    input.resume();
    CHECK(input.down(Key::right));
    run(1, 10ms);
    CHECK(notes().empty());
    input.release(Key::attack);
    run(1, 10ms);
    CHECK(said() == "fires");
}

TEST_CASE_METHOD(Menu, "a key that is let go in a menu gets its release after it") {
    const bool ticks = GENERATE(false, true);
    input.press(Key::attack);
    run(1, 10ms);
    const Machine charging = spawn(then(input.released(Key::attack), "fires"));
    input.suspend();
    input.release(Key::attack);
    browse(ticks);
    CHECK(notes().empty());
    input.resume();
    run(1, 10ms);
    CHECK(notes() == (ticks ? "2010: fires" : "10: fires"));
}

TEST_CASE_METHOD(Menu, "the key that closes a menu is down, but does not jump") {
    const bool ticks = GENERATE(false, true);
    const Machine machine = spawn(then(input.pressed(Key::jump, 100ms), "jumps"));
    const Machine level = spawn(then(input.until_down(Key::jump), "down"));
    input.suspend();
    input.press(Key::jump);
    browse(ticks);
    input.resume();
    CHECK(input.down(Key::jump));
    input.press(Key::jump);
    run(1, 10ms);
    CHECK_FALSE(input.take(Key::jump, 1h));
    CHECK(said() == "down");
    input.release(Key::jump);
    input.press(Key::jump);
    run(1, 10ms);
    CHECK(said() == "jumps");
}

TEST_CASE_METHOD(Menu, "events that were fed before a menu wait for its end, in order") {
    const bool ticks = GENERATE(false, true);
    const Machine machine = spawn([&]() -> State {
        co_await input.pressed(Key::confirm);
        input.suspend();
        co_await input.pressed(Key::attack);
        note("pressed");
        co_await input.released(Key::attack);
        note("released");
    });
    tap(Key::confirm);
    input.press(Key::attack);
    run(1, 10ms);
    input.release(Key::attack);
    browse(ticks);
    CHECK(notes().empty());
    SECTION("and come then") {
        input.resume();
        run(1, 10ms);
        CHECK(said() == "pressed, released");
    }
    SECTION("unless it is cleared") {
        input.clear();
        input.resume();
        run(1, 10ms);
        CHECK(notes().empty());
    }
}

TEST_CASE_METHOD(Menu, "a key that is let go in a menu never reads as down after it") {
    const bool ticks = GENERATE(false, true);
    input.press(Key::right);
    run(1, 10ms);
    SECTION("with nothing queued") {
        CHECK(input.down(Key::right));
    }
    SECTION("with a change of its amount queued") {
        input.set(Key::right, 0.8F);
        CHECK(input.value(Key::right) == 1);
    }
    SECTION("though it was held through a menu just before") {
        input.release(Key::right);
        input.suspend();
        input.press(Key::right);
        input.resume();
        CHECK(input.down(Key::right));
    }
    tap(Key::jump);
    input.suspend();
    const Machine level = spawn(then(input.until_down(Key::right), "down"));
    const Machine reading = spawn(then(
        input.pressed(Key::jump).when([this] { return input.value(Key::right) > 0; }), "stale"));
    const Machine edge = spawn(then(input.released(Key::right), "released"));
    input.release(Key::right);
    browse(ticks);
    input.resume();
    CHECK_FALSE(input.down(Key::right));
    CHECK(input.value(Key::right) == 0);
    run(1, 10ms);
    CHECK(said() == "released");
}

TEST_CASE_METHOD(Menu, "a key that is held in a menu is down after it, whatever else is queued") {
    const bool ticks = GENERATE(false, true);
    input.press(Key::attack);
    input.suspend();
    input.set(Key::right, 0.75F);
    browse(ticks);
    input.resume();
    CHECK(input.down(Key::right));
    CHECK(input.value(Key::right) == 0.75F);
    // Its press is yet to be delivered.
    CHECK_FALSE(input.down(Key::attack));
    run(1, 10ms);
    CHECK(input.down(Key::attack));
    CHECK(input.down(Key::right));
}

TEST_CASE_METHOD(Menu, "a chord goes by presses, not by what a menu has changed") {
    const Machine machine = spawn(then(input.chord({Key::jump, Key::attack}, 100ms), "throw"));
    input.press(Key::jump);
    SECTION("a key that is held again does not bring back its old press") {
        input.release(Key::jump);
        run(1, 10ms);
        input.suspend();
        input.press(Key::jump);
        input.resume();
        input.press(Key::attack);
        run(1, 10ms);
        CHECK(notes().empty());
    }
    SECTION("one that was complete before the menu comes after it") {
        run(1, 10ms);
        input.press(Key::attack);
        input.suspend();
        input.release(Key::jump);
        input.resume();
        run(1, 10ms);
        CHECK(said() == "throw");
    }
}

TEST_CASE("a resume past the limit on events loses none of the input") {
    Scene scene{{.events = 4}};
    scene.catch_faults();
    Input<Key>& input = scene.input;
    for (int count = 0; count < 5; ++count)
        scene.tap(Key::jump);
    input.press(Key::right);
    input.suspend();
    scene.run(1, 10ms);
    input.release(Key::right);

    // The events that were held back are not counted again, so only one that floods is stopped.
    const bool floods = GENERATE(false, true);
    const Machine menu = scene.spawn([&]() -> State {
        for (int count = 0; floods && count < 5; ++count)
            scene.bell.send();
        input.resume();
        co_await never();
    });
    scene.run(1, 10ms);
    CHECK(menu.running() == !floods);
    CHECK_FALSE(input.down(Key::right));
    input.press(Key::attack);
    scene.run(1, 10ms);
    CHECK(input.down(Key::attack));
    CHECK_FALSE(input.down(Key::right));
}

TEST_CASE("a suspension is rewound") {
    Scheduler scheduler;
    Rewind rewind{scheduler};
    auto& input = rewind.make<Input<Key>>(scheduler);
    input.press(Key::jump);
    input.suspend();
    scheduler.tick(1s);
    const Snapshot in_menu = rewind.snapshot();
    for (int round = 0; round < 2; ++round) {
        CHECK(input.suspended());
        input.resume();
        scheduler.tick(10ms);
        CHECK(input.take(Key::jump));
        rewind.restore(in_menu);
    }
}
