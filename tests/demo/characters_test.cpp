// The knight, the arena and the heroine. Each window is tried from both sides, at three rates.

#include "arena/arena_scene.hpp"
#include "heroine/heroine_scene.hpp"
#include "knight/knight_scene.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

#include <map>
#include <tuple>

using namespace demo;
using Catch::Approx;

#define EVERY_RATE GENERATE(30, 60, 144)

TEST_CASE("knight: an attack lasts half a second") {
    Rig<KnightScene> rig{EVERY_RATE};
    rig.tap(Action::attack);
    rig.play_to(1s);
    CHECK(rig.lines("combat") == Lines{"0.000 ready", "0.000 attack", "0.500 ready"});
}

TEST_CASE("knight: only an attack's last 0.1 s takes a combo or a cancel") {
    const int fps = EVERY_RATE;
    const Action second = GENERATE(Action::attack, Action::defend);
    const std::string name{name_of(second)};
    const auto states_with_press_in = [&](std::int64_t tick) {
        Rig<KnightScene> rig{fps};
        rig.tap(Action::attack);
        rig.tick(static_cast<int>(tick));
        rig.tap(second);
        rig.play_to(2s);
        return rig.states("combat");
    };
    const std::int64_t opens = first_tick_from(400ms, fps);
    const std::int64_t closes = first_tick_from(500ms, fps);
    CHECK(states_with_press_in(opens - 1) == Lines{"ready", "attack", "ready"});
    CHECK(states_with_press_in(opens) == Lines{"ready", "attack", name, "ready"});
    CHECK(states_with_press_in(closes - 1) == Lines{"ready", "attack", name, "ready"});
    CHECK(states_with_press_in(closes) == Lines{"ready", "attack", "ready", name, "ready"});
}

TEST_CASE("knight: defend, held early, cancels as the window opens and lasts until released") {
    Rig<KnightScene> rig{EVERY_RATE};
    rig.tap(Action::attack);
    rig.press(Action::defend);
    rig.play_to(1s);
    rig.release(Action::defend);
    rig.tick();
    CHECK(rig.lines("combat") ==
          Lines{"0.000 ready", "0.000 attack", "0.400 defend", "1.000 ready"});
}

TEST_CASE("knight: down, right, attack within 0.4 s is the special") {
    Rig<KnightScene> rig{EVERY_RATE};
    const bool in_time = GENERATE(true, false);
    rig.tick(GENERATE(0, 1, 2)); // ticks are not whole nanoseconds, so try each rounding
    rig.tap(Action::down);
    rig.tick();
    rig.tap(Action::right);
    rig.tick(rig.ticks_in(400ms) - (in_time ? 1 : 0));
    rig.tap(Action::attack);
    rig.tick();
    CHECK(1 + rig.tick_until([&] { return rig.scene.knight.combat.is_in("ready"); }) ==
          rig.fps / 2);
    CHECK(rig.states("combat") == Lines{"ready", in_time ? "special" : "attack", "ready"});
}

TEST_CASE("knight: crouching ignores presses for 0.2 s, but only in movement") {
    Rig<KnightScene> rig{EVERY_RATE};
    rig.tap(Action::down);
    Lines expected{"idle", "crouching", "crouch", "idle"};
    rig.play_to_before(200ms);
    if (GENERATE(false, true)) { // a tick later
        rig.tick();
        expected.emplace_back("jump");
    }
    rig.tap(Action::up);
    rig.tap(Action::attack);
    rig.play_to(400ms);
    CHECK(rig.states("movement") == expected);
    CHECK(rig.lines("movement")[2] == "0.200 crouch");
    CHECK(rig.states("combat") == Lines{"ready", "attack"});
}

TEST_CASE("knight: he crouches and creeps until down is released") {
    Rig<KnightScene> rig{EVERY_RATE};
    rig.press(Action::down);
    rig.press(Action::right);
    rig.play_to(500ms);
    rig.release(Action::right);
    rig.play_to(1s);
    rig.release(Action::down);
    rig.tick();
    CHECK(rig.lines("movement") == Lines{"0.000 idle", "0.000 crouching", "0.200 crouch",
                                         "0.200 crouch_walk", "0.500 crouch", "1.000 idle"});
}

TEST_CASE("knight: keys pressed in one frame are handled in order") {
    Rig<KnightScene> rig{60};
    const auto [first, second, state] = GENERATE(table<Action, Action, std::string>(
        {{Action::up, Action::down, "jump"}, {Action::down, Action::up, "crouching"}}));
    rig.press(first);
    rig.press(second);
    rig.tick();
    CHECK(rig.states("movement") == Lines{"idle", state});
}

TEST_CASE("knight: a press in the first tick on the ground is not lost") {
    Rig<KnightScene> rig{EVERY_RATE};
    rig.tap(Action::up);
    rig.tick();
    rig.tick_until([&] { return rig.scene.knight.position.y == 0; });
    rig.tap(Action::up);
    rig.tick();
    CHECK(rig.states("movement") == Lines{"idle", "jump", "idle", "jump"});
    CHECK(rig.scene.knight.position.y > 0);
}

TEST_CASE("knight: he moves exactly once a tick, whatever transitions he makes") {
    Rig<KnightScene> rig{EVERY_RATE};
    Knight& knight = rig.scene.knight;
    const std::map<std::string_view, float> speed{{"walk", 3}, {"run", 6}, {"jump", 3}};
    rig.press(Action::right);
    for (int tick = 0; tick < 2 * rig.fps; ++tick) {
        rig.scene.feed(Action::sprint, tick % 2 == 0);
        if (tick % 3 == 0) {
            rig.release(Action::right);
            rig.press(Action::right);
        }
        if (tick == 10)
            rig.tap(Action::up);
        knight.position.x = 0;
        rig.tick();
        REQUIRE(knight.position.x * static_cast<float>(rig.fps) ==
                Approx(speed.at(knight.movement.state())));
    }
}

TEST_CASE("arena: each action ends at 90% of its animation, from idle and from run") {
    Rig<ArenaScene> rig{EVERY_RATE};
    const auto [action, end] = GENERATE(table<Action, std::string>({{Action::attack_a, "1.540"},
                                                                    {Action::attack_b, "1.720"},
                                                                    {Action::attack_c, "1.900"},
                                                                    {Action::jump, "1.900"}}));
    Lines expected{"0.000 idle"};
    if (GENERATE(false, true)) {
        rig.press(Action::right);
        expected.emplace_back("0.000 run");
    }
    rig.play_to(1s);
    rig.tap(action);
    rig.release(Action::right);
    rig.play_to(1500ms);
    rig.tap(Action::attack_a); // nothing interrupts it
    rig.play_to(3s);
    expected.push_back("1.000 " + std::string(name_of(action)));
    expected.push_back(end + " idle");
    CHECK(rig.lines("duelist") == expected);
    CHECK(rig.scene.duelist.animation == 0.9F);
}

TEST_CASE("arena: the duelist runs 3 units a second, facing where it goes") {
    Rig<ArenaScene> rig{EVERY_RATE};
    const Duelist& duelist = rig.scene.duelist;
    const Vec2 start = duelist.position;
    rig.press(Action::up);
    rig.play_to(1s);
    rig.release(Action::up);
    rig.press(Action::left);
    rig.play_to(2s);
    rig.release(Action::left);
    rig.play_to(3s);
    CHECK(duelist.position.x - start.x == Approx(-3).margin(1e-3));
    CHECK(duelist.position.y - start.y == Approx(3).margin(1e-3));
    CHECK(duelist.facing == Vec2{-1, 0});
}

TEST_CASE("arena: the jump moves exactly 5 units, between 20% and 70%") {
    Rig<ArenaScene> rig{EVERY_RATE};
    const Vec2 start = rig.scene.duelist.position;
    const auto moved = [&] { return (rig.scene.duelist.position - start).x; };
    rig.tap(Action::jump);
    rig.tick(rig.ticks_in(200ms));
    CHECK(moved() == Approx(0).margin(1e-5));
    rig.tick();
    CHECK(moved() > 0.01F);
    rig.play_to(500ms);
    CHECK(moved() == Approx(3));
    rig.play_to_before(700ms);
    CHECK(moved() < 4.99F);
    rig.tick();
    CHECK(moved() == 5);
    rig.play_to(2s);
    CHECK(moved() == 5);
}

TEST_CASE("arena: the orc does as it is told, and only an attack ends by itself, after 1 s") {
    Rig<ArenaScene> rig{EVERY_RATE};
    for (const Action order : {Action::orc_walk, Action::orc_attack, Action::orc_run}) {
        rig.tap(order);
        rig.tick(rig.fps / 2);
    }
    rig.play_to(3s);
    rig.tap(Action::orc_attack);
    rig.play_to(5s);
    CHECK(rig.lines("orc") == Lines{"0.000 idle", "0.000 walk", "0.500 attack", "1.000 run",
                                    "3.000 attack", "4.000 idle"});
}

namespace {

struct HeroineRig : Rig<HeroineScene> {
    using Rig::Rig;

    /// Stops before the first tick in which she is on the ground again.
    int jump_and_land() {
        tap(Action::jump);
        tick();
        return 1 + tick_until([&] { return body.grounded(); });
    }

    /// Stops before the first tick in which she is off the ledge.
    void walk_off_ledge() {
        press(Action::right);
        tick_until([&] { return !body.grounded(); });
        release(Action::right);
    }

    /// The states entered since the first `stand`.
    Lines later_states() {
        const Lines entered = states("heroine");
        return {entered.begin() + 3, entered.end()};
    }

    Body& body = scene.heroine.body;
};

} // namespace

TEST_CASE("heroine: the parent jumps for both of its children, and landing stands her up") {
    HeroineRig rig{EVERY_RATE};
    rig.jump_and_land();
    rig.tap(Action::down);
    rig.jump_and_land();
    rig.tick();
    CHECK(rig.states("heroine") == Lines{"alive", "on_ground", "stand", "jump", "on_ground",
                                         "stand", "sneak", "jump", "on_ground", "stand"});
}

TEST_CASE("heroine: one press never drives two states in a row") {
    HeroineRig rig{EVERY_RATE};
    SECTION("down toggles once for each press") {
        rig.tap(Action::down);
        rig.tap(Action::down);
        rig.press(Action::down);
        rig.play_to(1s);
        CHECK(rig.later_states() == Lines{"sneak", "stand", "sneak"});
    }
    SECTION("a jump that a dive cuts short is not buffered too, and the dive is not a sneak") {
        rig.press(Action::jump);
        rig.press(Action::down);
        rig.play_to(1s);
        CHECK(rig.later_states() == Lines{"jump", "dive", "on_ground", "stand"});
    }
}

TEST_CASE("heroine: a jump pressed up to 0.1 s before landing is buffered") {
    const int fps = EVERY_RATE;
    const int flight = HeroineRig{fps}.jump_and_land();
    const bool in_time = GENERATE(true, false);
    HeroineRig rig{fps};
    rig.tick(GENERATE(0, 1, 2));
    rig.tap(Action::jump);
    rig.tick(flight - rig.ticks_in(100ms) - (in_time ? 0 : 1));
    rig.tap(Action::jump);
    rig.tick(fps / 2);
    Lines expected{"jump", "on_ground", "stand"};
    if (in_time)
        expected.emplace_back("jump");
    CHECK(rig.later_states() == expected);
}

TEST_CASE("heroine: a jump up to 0.1 s after leaving a ledge still counts") {
    HeroineRig rig{EVERY_RATE};
    const bool in_time = GENERATE(true, false);
    rig.tick(GENERATE(0, 1, 2));
    rig.walk_off_ledge();
    rig.tick(rig.ticks_in(100ms) + (in_time ? 0 : 1));
    rig.tap(Action::jump);
    rig.tick(2 * rig.fps);
    CHECK(rig.later_states() == (in_time ? Lines{"fall", "jump", "on_ground", "stand"}
                                         : Lines{"fall", "on_ground", "stand"}));
}

TEST_CASE("heroine: firing takes 0.4 s, ignores fire, and gives back the state it interrupted") {
    HeroineRig rig{EVERY_RATE};
    const Machine& machine = rig.scene.heroine.machine;
    rig.tap(Action::down);
    rig.tap(Action::fire);
    rig.play_to_before(400ms);
    CHECK(machine.state() == "firing");
    rig.tap(Action::fire);
    rig.tick();
    CHECK(machine.state() == "sneak");
    rig.play_to(1s);
    CHECK(rig.later_states() == Lines{"sneak", "firing"});
}

TEST_CASE("heroine: gravity goes on while she fires") {
    const int fps = EVERY_RATE;
    HeroineRig plain{fps};
    HeroineRig firing{fps};
    plain.tap(Action::jump);
    firing.tap(Action::jump);
    firing.tap(Action::fire);
    for (int tick = 0; tick < fps; ++tick) {
        plain.tick();
        firing.tick();
        REQUIRE(firing.body.position == plain.body.position);
    }
    CHECK(firing.later_states() == Lines{"jump", "firing", "on_ground", "stand"});
}

TEST_CASE("heroine: a buffered jump survives firing") {
    HeroineRig rig{EVERY_RATE};
    Lines expected{"firing"};
    if (GENERATE(false, true)) { // she lands while she fires
        rig.tap(Action::jump);
        expected = {"jump", "firing", "on_ground", "stand"};
    }
    rig.play_to(500ms);
    rig.tap(Action::fire);
    rig.play_to_before(800ms);
    if (GENERATE(false, true)) { // a tick later, in the last 0.1 s
        rig.tick();
        expected.emplace_back("jump");
    }
    rig.tap(Action::jump);
    rig.play_to(1200ms);
    CHECK(rig.later_states() == expected);
}

TEST_CASE("heroine: she moves exactly once a tick, whatever transitions she makes") {
    HeroineRig rig{EVERY_RATE};
    rig.press(Action::right);
    for (int tick = 0; tick < 2 * rig.fps; ++tick) {
        if (rig.body.grounded()) {
            for (int presses = 0; presses < tick % 4; ++presses)
                rig.tap(Action::down);
            if (tick > 10)
                rig.tap(Action::jump);
        }
        rig.body.position.x = -7;
        rig.tick();
        const float speed = rig.scene.heroine.machine.is_in("sneak") ? 2 : 5;
        REQUIRE((rig.body.position.x + 7) * static_cast<float>(rig.fps) ==
                Approx(speed).margin(1e-3));
    }
}
