// The listings of docs/guards.md and docs/time-groups.md.

#include "support/catch.hpp"

#include <costate/costate.hpp>

using namespace costate;
using namespace std::chrono_literals;

namespace {

struct Ogre {
    Scheduler& scheduler;
    bool hitbox = false;
    int mana = 10;
    int spells = 0;
    Machine machine{scheduler};
};

// listing: swing
State swing(Ogre& ogre) {
    co_await 200ms; // the wind-up
    const auto hitbox = while_active([&] { ogre.hitbox = true; }, [&] { ogre.hitbox = false; });
    co_await 300ms;
}
// end listing

// listing: cast
State cast(Ogre& ogre) {
    ogre.mana -= 4;
    const auto refund = on_cancel([&] { ogre.mana += 4; });
    co_await 1s;
    ++ogre.spells;
}
// end listing

State stagger() {
    co_await 400ms;
}

// listing: hit_stop
State hit_stop(TimeGroup& fighters) {
    const Hold hold = fighters.hold();
    co_await 80ms;
}
// end listing

struct Gate {
    float distance = 5;
    float height = 0;
    int creaks = 0;
};

// listing: cutscene
State opening(Gate& gate) {
    co_await each_frame([&](float dt) { return (gate.distance -= 2 * dt) <= 0; });
    if (!skipping())
        ++gate.creaks;
    co_await over(3s, [&](float progress) { gate.height = progress; });
}
// end listing

} // namespace

TEST_CASE("a stagger switches the hitbox off, and the swing then goes on") {
    Scheduler scheduler;
    Ogre ogre{scheduler};
    ogre.machine.go(swing, ogre);
    scheduler.tick(300ms);
    CHECK(ogre.hitbox);
    ogre.machine.push(stagger); // it takes 400 ms
    CHECK(!ogre.hitbox);
    scheduler.tick(400ms);
    CHECK(ogre.hitbox); // for the 200 ms that the swing had left
    scheduler.tick(199ms);
    CHECK(ogre.hitbox);
    scheduler.tick(1ms);
    CHECK(!ogre.hitbox);
}

TEST_CASE("only a spell that is cancelled gives its mana back") {
    Scheduler scheduler;
    Ogre ogre{scheduler};
    ogre.machine.go(cast, ogre);
    scheduler.tick(999ms);
    ogre.machine.go(cast, ogre);
    scheduler.tick(1s);
    CHECK(ogre.spells == 1);
    CHECK(ogre.mana == 6);
}

TEST_CASE("frost stacks with slow motion, and a hit-stop holds the group") {
    Scheduler scheduler;
    Ogre ogre{scheduler};
    ogre.machine.go(swing, ogre);
    // listing: groups
    TimeGroup fighters{scheduler};
    TimeGroup enemies{scheduler, fighters};
    enemies.add(ogre.machine);

    fighters.set_speed(0.5);     // slow motion
    ogre.machine.set_speed(0.5); // frost
    scheduler.tick(400ms);
    CHECK(ogre.machine.time_in_state() == 100ms);
    // end listing

    scheduler.spawn(hit_stop, fighters).detach();
    scheduler.tick(120ms);
    CHECK(ogre.machine.time_in_state() == 110ms);
}

TEST_CASE("a cutscene has one outcome, watched or skipped, but a skip is quiet") {
    Scheduler scheduler;
    Gate gate;
    Machine scene = scheduler.spawn(opening, gate);
    const bool is_skipped = GENERATE(false, true);
    if (is_skipped)
        CHECK(scene.fast_forward());
    for (int tick = 0; tick < 6; ++tick)
        scheduler.tick(1s);
    CHECK(gate.distance <= 0);
    CHECK(gate.height == 1);
    CHECK(gate.creaks == (is_skipped ? 0 : 1));
}
