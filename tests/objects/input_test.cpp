#include "each.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/rewind.hpp>

#include <array>
#include <cstdint>
#include <limits>

namespace {

State presses(Scene& scene, Key key, const char* what) {
    return each(scene, what, [&scene, key] { return scene.input.pressed(key); });
}

State releases(Scene& scene, Key key, const char* what) {
    return each(scene, what, [&scene, key] { return scene.input.released(key); });
}

constexpr Key punch = Key::attack;
constexpr Key kick = Key::jump;

struct Fighting : Scene {
    State dashing(const char* what) {
        for (;;) {
            co_await input.sequence({Key::right, Key::right}, 250ms);
            note(what);
        }
    }

    State fighting() {
        constexpr std::array names{"special", "throw", "jab", "kick"};
        for (;;) {
            const auto move = co_await race(
                input.sequence({Key::down, Key::right, punch}, 400ms, 100ms),
                input.chord({kick, punch}, 50ms, 100ms).when([this] { return can_throw; }),
                input.pressed(punch, 100ms), input.pressed(kick, 100ms));
            note(names.at(move.index()));
        }
    }

    void tap_in_turn(std::initializer_list<Key> keys) {
        for (const Key key : keys) {
            tap(key);
            run(1, 40ms);
        }
    }

    bool can_throw = true;
};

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

// Presses, amounts and the buffer.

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
    const Machine first = spawn(poll, +"first");
    const Machine second = spawn(poll, +"second");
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

TEST_CASE_METHOD(Scene, "a tap between two frames is a press and a release") {
    const Machine press = spawn(then(input.pressed(Key::jump), "pressed"));
    const Machine release = spawn(then(input.released(Key::jump), "released"));
    run(4, 10ms);
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "40: pressed, released");
    CHECK_FALSE(input.down(Key::jump));
}

TEST_CASE_METHOD(Scene, "an early jump is remembered for its window, and used once") {
    const auto fall = [&](Duration landing) -> State {
        co_await landing;
        note("jumped", co_await within(5ms, input.pressed(Key::jump, 100ms)));
        co_await 10ms;
        note("again", co_await within(5ms, input.pressed(Key::jump, 100ms)));
    };
    const auto land_at = [&](Duration landing) {
        const Machine machine = spawn(fall, Duration{landing});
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

// Chords and sequences.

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

TEST_CASE_METHOD(Fighting, "three taps are one double tap and four are two, for every machine") {
    const Machine first = spawn(dashing("first"));
    const Machine second = spawn(dashing("second"));
    tap_in_turn({Key::right, Key::right, Key::right});
    CHECK(notes() == "40: first, second");
    tap_in_turn({Key::right, Key::right});
    CHECK(notes() == "120: first, second");
}

TEST_CASE_METHOD(Fighting, "taps that wait in the buffer count once each") {
    const auto dash = [&]() -> State {
        for (;;) {
            co_await input.sequence({Key::right, Key::right}, 250ms, 200ms);
            note("dash");
        }
    };
    tap_in_turn({Key::right, Key::right, Key::right, Key::right});
    const Machine machine = spawn(dash);
    CHECK(notes() == "160: dash, dash");
}

TEST_CASE_METHOD(Fighting, "the presses of one sequence still count towards another") {
    const Machine dash = spawn(dashing("dash"));
    const Machine triple =
        spawn(then(input.sequence({Key::right, Key::right, Key::right}, 1s), "triple"));
    const Machine turn = spawn(then(input.sequence({Key::left, Key::right}, 1s), "turn"));
    tap_in_turn({Key::left, Key::right, Key::right, Key::right});
    CHECK(notes() == "40: turn; 80: dash; 120: triple");
}

TEST_CASE_METHOD(Fighting, "a sequence that was completed in a hit-stop comes out after it") {
    Machine machine = spawn(fighting());
    tap_in_turn({Key::down, Key::right});
    machine.pause();
    tap_in_turn({punch});
    SECTION("once, and with no jab") {
        tap_in_turn({Key::up});
        machine.resume();
        run(1, 40ms);
        CHECK(notes() == "160: special");
    }
    SECTION("but not after its buffer") {
        run(1, 62ms);
        machine.resume();
        CHECK(notes().empty());
    }
    SECTION("or if a wait took its last press") {
        CHECK(input.take(punch));
        machine.resume();
        CHECK(notes().empty());
    }
}

TEST_CASE_METHOD(Fighting, "a chord that was completed in a hit-stop comes out after it") {
    Machine machine = spawn(fighting());
    machine.pause();
    const bool overlap = GENERATE(false, true);
    input.press(punch);
    if (!overlap)
        input.release(punch);
    input.press(kick);
    input.release_all();
    run(2, 40ms);
    machine.resume();
    CHECK(notes() == (overlap ? "80: throw" : "80: jab, kick"));
}

TEST_CASE_METHOD(Fighting, "a chord that is fed in one frame takes all its presses") {
    const Machine machine = spawn(fighting());
    const Machine other = spawn(then(input.pressed(punch), "other"));
    SECTION("punch first") {
        input.press(punch);
        input.press(Key::up);
        input.press(kick);
        run(2, 10ms);
        CHECK(notes() == "0: other, throw");
    }
    SECTION("kick first, and both let go") {
        input.press(kick);
        input.press(punch);
        input.release_all();
        run(2, 10ms);
        CHECK(notes() == "0: throw, other");
    }
    SECTION("but not if they do not overlap") {
        tap(punch);
        tap(kick);
        run(2, 10ms);
        CHECK(notes() == "0: jab, other, kick");
    }
    SECTION("or if it is declined") {
        can_throw = false;
        input.press(punch);
        input.press(kick);
        run(2, 10ms);
        CHECK(notes() == "0: jab, other, kick");
    }
}

// An input that is suspended for a menu.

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
    Rewind rewind{scheduler, Rewind::unchecked};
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

TEST_CASE_METHOD(Scene, "a buffered wait takes a press once its when turns true in the window") {
    const int landing = GENERATE(3, 11, 12);
    const std::string kind = GENERATE("pressed", "chord", "sequence");
    CAPTURE(landing, kind);
    bool on_ground = false;
    const auto landed = [&] { return on_ground; };
    Machine machine{scheduler};
    if (kind == "pressed")
        machine.go(then(input.pressed(Key::jump, 100ms).when(landed), "jump"));
    else if (kind == "chord")
        machine.go(then(input.chord({Key::up, Key::jump}, 1s, 100ms).when(landed), "jump"));
    else
        machine.go(then(input.sequence({Key::up, Key::jump}, 1s, 100ms).when(landed), "jump"));
    input.press(Key::up);
    run(1, 10ms);
    input.press(Key::jump);
    run(landing - 1, 10ms);
    on_ground = true;
    run(5, 10ms);
    CHECK(notes() == (landing == 3 ? "30: jump" : landing == 11 ? "110: jump" : ""));
    CHECK(input.take(Key::jump, 1s) == (landing == 12));
}

TEST_CASE_METHOD(Scene, "a when that turns true takes no press past a mute, or without a buffer") {
    bool ready = false;
    const auto is_ready = [&] { return ready; };
    const Machine plain = spawn(then(input.pressed(Key::jump).when(is_ready), "plain"));
    const Machine muted = spawn(then(
        race(all(within(50ms, input.mute()), never()), input.pressed(Key::jump, 1s).when(is_ready)),
        "unmuted"));
    tap(Key::jump);
    run(1, 10ms);
    ready = true;
    run(9, 10ms);
    CHECK(notes() == "50: unmuted");
}
