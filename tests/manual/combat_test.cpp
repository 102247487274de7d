// The listings of docs/recipes-combat.md and the cutscene of docs/recipes.md, alone and combined.

#include "combat.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/testing.hpp>

#include <algorithm>

using namespace combat;
using namespace costate;
using namespace std::chrono_literals;
using testkit::Simulation;
using testkit::Timeline;

namespace {

struct Fight {
    Fight() {
        for (Fighter* fighter : {&hero, &boss}) {
            fighters.add(fighter->machine);
            fighter->wounds.go(taking_blows, *fighter, impact);
        }
        stopper.go(hit_stops, fighters, impact);
    }

    void cue_at(Duration time) {
        simulation.at(time, [this] { boss.cues.send(); });
    }

    // The hero's own state lands the blow, and then takes 100 ms to recover.
    State striking(Duration delay, int damage) {
        co_await delay;
        boss.blows.send(damage);
        co_await 100ms;
        co_yield recovered();
    }

    static State recovered() { co_await never(); }

    // Leaves out the three states that the constructor starts.
    [[nodiscard]] Timeline entered() const {
        Timeline all = simulation.entered();
        all.erase(all.begin(), all.begin() + 3);
        return all;
    }

    Scheduler scheduler;
    Simulation simulation{scheduler, GENERATE(50.0, 100.0, 1000.0)};
    TimeGroup fighters{scheduler};
    Signal<> impact{scheduler};
    Machine stopper{scheduler};
    Fighter hero{scheduler};
    Fighter boss{scheduler};
};

} // namespace

TEST_CASE_METHOD(Fight, "combat: a heavy blow staggers, with the hitbox off through its hit-stop") {
    boss.machine.go(attack, boss);
    hero.machine.go(striking(200ms, 20));
    cue_at(100ms);
    simulation.run_for(2s);
    CHECK(entered() ==
          Timeline{{0s, "attack"}, {0s, "striking"}, {200ms, "stagger"}, {380ms, "recovered"}});
    CHECK(boss.hitbox.switched ==
          Timeline{{100ms, "on"}, {200ms, "off"}, {780ms, "on"}, {980ms, "off"}});
}

TEST_CASE_METHOD(Fight, "combat: a light blow leaves the hitbox on through its hit-stop") {
    boss.machine.go(attack, boss);
    hero.machine.go(striking(200ms, 19));
    cue_at(100ms);
    simulation.run_for(2s);
    CHECK(boss.hitbox.switched == Timeline{{100ms, "on"}, {480ms, "off"}});
}

TEST_CASE_METHOD(Fight, "combat: a cue that comes in a hit-stop or a stagger is kept") {
    boss.cues.send(); // left over
    boss.machine.go(attack, boss);
    hero.machine.go(striking(200ms, 20));
    cue_at(GENERATE(200ms, 240ms, 500ms));
    simulation.run_for(2s);
    CHECK(boss.hitbox.switched == Timeline{{780ms, "on"}, {1080ms, "off"}});
    CHECK_FALSE(boss.machine.running());
}

TEST_CASE_METHOD(Fight, "combat: a blow in a hit-stop freezes at once, and staggers after it") {
    boss.machine.go(attack, boss);
    hero.machine.go(striking(200ms, 1));
    cue_at(100ms);
    simulation.at(240ms, [&] { boss.blows.send(20); });
    simulation.run_for(2s);
    CHECK(entered() ==
          Timeline{{0s, "attack"}, {0s, "striking"}, {320ms, "stagger"}, {420ms, "recovered"}});
    CHECK(boss.hitbox.switched ==
          Timeline{{100ms, "on"}, {240ms, "off"}, {820ms, "on"}, {1020ms, "off"}});
}

TEST_CASE_METHOD(Fight, "combat: two blows of one swing make one hit-stop of 80 ms") {
    fighters.set_speed(0.5);
    hero.machine.go([&]() -> State {
        co_await 100ms;
        boss.blows.send(1);
        boss.blows.send(1);
        co_await 100ms;
        co_yield recovered();
    });
    simulation.run_for(2s);
    CHECK(entered() == Timeline{{0s, "lambda"}, {480ms, "recovered"}});
}

TEST_CASE_METHOD(Fight, "combat: death during two pushed staggers comes at its very instant") {
    boss.machine.go(attack, boss);
    hero.machine.go(striking(333ms, 60)); // 493 ms with the two hit-stops, which is inside a tick
    cue_at(100ms);
    for (const auto time : {200ms, 300ms})
        simulation.at(time, [&] { boss.blows.send(20); });
    simulation.at(1s, [&] { hurt(boss, 20); });
    simulation.run_for(3s);
    CHECK(entered() == Timeline{{0s, "attack"},
                                {0s, "striking"},
                                {200ms, "stagger"},
                                {300ms, "stagger"},
                                {493ms, "dead"},
                                {673ms, "recovered"}});
    CHECK(boss.hitbox.switched == Timeline{{100ms, "on"}, {200ms, "off"}});
}

TEST_CASE_METHOD(Fight, "combat: lethal blows trade if they are of one instant, and only then") {
    const auto kill = [](Fighter& victim, Duration delay) -> State {
        co_await delay;
        victim.blows.send(100);
    };
    const Duration heros_delay = GENERATE(204ms, 205ms, 206ms);
    hero.machine.go(kill, boss, heros_delay);
    boss.machine.go(kill, hero, 205ms);
    simulation.run_for(1s);
    CHECK(hero.health == (heros_delay < 205ms ? 100 : 0));
    CHECK(boss.health == (heros_delay > 205ms ? 100 : 0));
    Timeline expected{{0s, "lambda"}, {0s, "lambda"}};
    expected.resize(heros_delay == 205ms ? 4 : 3, {std::min<Duration>(heros_delay, 205ms), "dead"});
    CHECK(entered() == expected);
}

TEST_CASE_METHOD(Fight, "combat: lethal blows of one update trade") {
    const auto kill = [](Fighter& victim) -> State {
        co_await next_update();
        victim.blows.send(100);
    };
    hero.machine.go(kill, boss);
    boss.machine.go(kill, hero);
    simulation.run_for(1s);
    CHECK(entered() == Timeline{{0s, "lambda"}, {0s, "lambda"}, {0s, "dead"}, {0s, "dead"}});
}

TEST_CASE_METHOD(Fight, "combat: death in a hit-stop ends the attack at once") {
    boss.machine.go(attack, boss);
    cue_at(100ms);
    simulation.at(200ms, [&] { boss.blows.send(1); });
    simulation.at(240ms, [&] { hurt(boss, 99); });
    simulation.run_for(1s);
    CHECK(entered() == Timeline{{0s, "attack"}, {280ms, "dead"}});
    CHECK(boss.hitbox.switched == Timeline{{100ms, "on"}, {240ms, "off"}});
}

TEST_CASE_METHOD(Fight, "combat: a stagger from inside comes after the hit-stop, before the cue") {
    boss.machine.go(alive, boss);
    simulation.at(200ms, [&] { boss.blows.send(1); });
    simulation.at(220ms, [&] { boss.heavy_hits.send(); });
    cue_at(240ms);
    simulation.at(400ms, [&] { boss.heavy_hits.send(); });
    simulation.run_for(2s);
    CHECK(
        entered() ==
        Timeline{
            {0s, "alive"}, {0s, "sturdy"}, {0s, "attack"}, {280ms, "stagger"}, {780ms, "stagger"}});
    CHECK(boss.hitbox.switched == Timeline{{1280ms, "on"}, {1580ms, "off"}});
}

TEST_CASE_METHOD(Fight, "combat: a parent's rule of death sees through all but a push") {
    const bool is_pushed = GENERATE(false, true);
    boss.machine.go(alive, boss);
    cue_at(100ms);
    simulation.at(200ms, [&] { is_pushed ? boss.machine.push(stagger) : boss.heavy_hits.send(); });
    simulation.at(300ms, [&] { boss.health = 0; });
    simulation.run_for(2s);
    CHECK(entered() == Timeline{{0s, "alive"},
                                {0s, "sturdy"},
                                {0s, "attack"},
                                {200ms, "stagger"},
                                {is_pushed ? 700ms : 300ms, "dead"}});
}

TEST_CASE("combat: an interruption waits for the committed part of a swing") {
    struct Case {
        Duration alarm, dodge;
        int blows;
    };
    const Case expected = GENERATE(Case{190ms, 190ms, 0}, Case{200ms, 500ms, 1},
                                   Case{490ms, 500ms, 1}, Case{600ms, 600ms, 1});
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
    Knight knight{scheduler};
    knight.machine.go(duelling, knight);
    simulation.at(expected.alarm, [&] { knight.alarms.send(); });
    simulation.run_for(2s);
    CHECK(simulation.entered() ==
          Timeline{{0s, "duelling"}, {0s, "swinging"}, {expected.dodge, "dodge"}});
    CHECK(knight.blows == expected.blows);
    CHECK(knight.footing.available() == 1);
}

TEST_CASE("combat: an interruption outlasts a pushed stagger, and go does not wait") {
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
    Knight knight{scheduler};
    knight.machine.go(duelling, knight);
    const bool dies = GENERATE(false, true);
    simulation.at(300ms, [&] { knight.alarms.send(); });
    simulation.at(400ms, [&] { knight.machine.push(stagger); });
    if (dies)
        simulation.at(500ms, [&] { knight.machine.go(dead); });
    simulation.run_for(2s);
    const testkit::Entered last{dies ? 500ms : 1000ms, dies ? "dead" : "dodge"};
    CHECK(simulation.entered() ==
          Timeline{{0s, "duelling"}, {0s, "swinging"}, {400ms, "stagger"}, last});
    CHECK(knight.footing.available() == 1);
}

TEST_CASE_METHOD(Fight, "cutscene: it has one outcome, and the fight goes on as it ends") {
    Gate gate{scheduler};
    const bool is_begun_by_a_fighter = GENERATE(false, true);
    const Duration end = GENERATE(1s, 5s, 7s);
    Machine director{scheduler};
    const auto begin = [&] { director.go(cutscene, scheduler, fighters, gate); };
    hero.machine.go([&]() -> State {
        if (is_begun_by_a_fighter)
            begin();
        co_await 100ms;
        co_yield recovered();
    });
    if (!is_begun_by_a_fighter)
        begin();
    if (end < 7s)
        simulation.tap(end, gate.input, Action::skip);
    simulation.run_for(8s);
    CHECK(entered() ==
          Timeline{{0s, "lambda"}, {0s, "cutscene"}, {0s, "opening"}, {end + 100ms, "recovered"}});
    CHECK(gate.has_key);
    CHECK(gate.height == 1);
}

TEST_CASE("cutscene: a skip that stops at a wait without a limit leaves the scene running") {
    Scheduler scheduler;
    Gate gate{scheduler};
    Machine scene = scheduler.spawn([&]() -> State {
        co_await gate.input.pressed(Action::next);
        co_yield opening(gate);
    });
    CHECK_FALSE(scene.fast_forward());
    gate.input.press(Action::next);
    scheduler.tick(0s);
    CHECK(scene.fast_forward());
    CHECK(gate.has_key);
}
