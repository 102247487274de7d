#pragma once

// The listings of docs/recipes-combat.md, and the cutscene of docs/recipes.md.

#include <costate/costate.hpp>
#include <costate/testing.hpp>

namespace combat {

using namespace costate;
using namespace std::chrono_literals;

// A program includes this once, so the listings can read as they would in a source file.
// NOLINTBEGIN(misc-definitions-in-headers)

// Notes each time that it is switched.
struct Hitbox {
    void on() { switched.push_back({scheduler.now(), "on"}); }
    void off() { switched.push_back({scheduler.now(), "off"}); }

    const Scheduler& scheduler;
    testkit::Timeline switched{};
};

struct Fighter {
    Scheduler& scheduler;
    int health = 100;
    Hitbox hitbox{scheduler};
    Signal<int> blows{scheduler};
    Mailbox<> cues{scheduler};
    Mailbox<> heavy_hits{scheduler};
    Machine machine{scheduler};
    Machine wounds{scheduler};
};

// listing: attack
State attack(Fighter& fighter) {
    fighter.cues.clear(); // an attack that was cut short may have left one
    co_await fighter.cues;
    const auto live = while_active([&] { fighter.hitbox.on(); }, [&] { fighter.hitbox.off(); });
    co_await 300ms;
}
// end listing

State dead() {
    co_await never();
}

// listing: hurt
State stagger() {
    co_await 500ms;
}

void hurt(Fighter& fighter, int damage) {
    if (fighter.health <= 0)
        return;
    fighter.health -= damage;
    if (fighter.health <= 0)
        fighter.machine.go(dead);
    else if (damage >= 20)
        fighter.machine.push(stagger);
}
// end listing

// listing: sturdy
State sturdy(Fighter& fighter) {
    Resumable body{attack(fighter)};
    while ((co_await race(fighter.heavy_hits, body)).index() == 0)
        co_await stagger();
}
// end listing

// listing: alive
State alive(Fighter& fighter) {
    co_await race(on(until([&] { return fighter.health <= 0; }), dead), sturdy(fighter));
}
// end listing

// listing: blows
State taking_blows(Fighter& fighter, Signal<>& impact) {
    for (;;) {
        hurt(fighter, co_await fighter.blows);
        impact.send();
    }
}
// end listing

// listing: hit_stops
State hit_stops(TimeGroup& fighters, Signal<>& impact) {
    for (;;) {
        co_await impact;
        const Hold hold = fighters.hold();
        while (co_await within(80ms, impact)) {
        } // another impact starts the 80 ms again
    }
}
// end listing

struct Knight {
    explicit Knight(Scheduler& scheduler)
        : alarms(scheduler), footing(scheduler, 1), machine(scheduler) {}

    int blows = 0;
    Mailbox<> alarms;
    Semaphore footing;
    Machine machine;
};

State dodge() {
    co_await never();
}

// listing: committed
State swinging(Knight& knight) {
    for (;;) {
        co_await 200ms; // the wind-up can be interrupted
        const Permit committed = co_await knight.footing.acquire();
        co_await 300ms;
        ++knight.blows;
    }
}

Task<> interruption(Knight& knight) {
    co_await knight.alarms;
    const Permit uncommitted = co_await knight.footing.acquire();
}

State duelling(Knight& knight) {
    co_await race(on(interruption(knight), dodge), swinging(knight));
}
// end listing

enum class Action { next, skip };

struct Gate {
    explicit Gate(Scheduler& scheduler) : input(scheduler) {}

    float height = 0;
    bool has_key = false;
    Input<Action> input;
};

// listing: cutscene
State opening(Gate& gate) {
    co_await within(4s, gate.input.pressed(Action::next)); // a line of speech
    gate.has_key = true;
    co_await over(3s, [&](float progress) { gate.height = progress; });
}

State cutscene(Scheduler& scheduler, TimeGroup& fighters, Gate& gate) {
    const Hold hold = fighters.hold();
    Machine scene = scheduler.spawn(opening, gate);
    while ((co_await race(scene.finished(), gate.input.pressed(Action::skip))).index() == 1)
        scene.fast_forward();
}
// end listing

// NOLINTEND(misc-definitions-in-headers)

} // namespace combat
