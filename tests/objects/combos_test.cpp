// Chords and sequences at the edges: repeated, buffered, and fed in one frame.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <array>

namespace {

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

} // namespace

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
    const Machine machine = spawn(dash());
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
