#pragma once

// The tutorial's golem.

#include <costate/costate.hpp>

namespace tutorial {

using namespace costate;
using namespace std::chrono_literals;

// A program includes this once, so the listings can read as they would in a source file.
// NOLINTBEGIN(misc-definitions-in-headers)

// listing: golem
struct Golem {
    void hurt(int damage) {
        health -= damage;
        hit.send(damage);
    }

    Scheduler& scheduler;
    float distance = 20; // to the player
    float arm = 0;       // 1 when raised
    bool glowing = false;
    int health = 100;
    int slams = 0;
    int rocks = 0;
    Signal<int> hit{scheduler, "hit"};
    Machine machine{scheduler}; // last, so that it stops before the rest is destroyed
};
// end listing

// listing: timer
State blinking(Golem& golem) {
    for (;;) {
        co_await 500ms;
        golem.glowing = !golem.glowing;
    }
}
// end listing

// listing: chase
State slam(Golem& golem);

State chase(Golem& golem) {
    co_await race(until("in reach", [&] { return golem.distance <= 2; }),
                  each_frame("walk", [&](float dt) { golem.distance -= 4 * dt; }));
    co_yield slam(golem);
}

State slam(Golem& golem) {
    golem.glowing = true;
    const auto dim = on_exit([&] { golem.glowing = false; });

    co_await over(500ms, [&](float progress) { golem.arm = progress; });
    ++golem.slams;
    co_await 1s;
    co_yield chase(golem);
}
// end listing

// listing: dormant
State dormant(Golem& golem) {
    golem.arm = 0;
    co_return;
}
// end listing

// listing: fighting
State staggered(Golem& golem, int damage);

State fighting(Golem& golem) {
    const auto heavy = [](int damage) { return damage >= 20; };
    co_await race(chase(golem), on(golem.hit.when(heavy), staggered, golem));
}

State staggered(Golem& golem, int damage) {
    co_await (damage * 10ms); // co_await binds more tightly than *
    co_yield fighting(golem);
}
// end listing

// listing: barrage
Task<> throw_rocks(Golem& golem, int count) {
    for (int i = 0; i < count; ++i) {
        co_await 250ms;
        ++golem.rocks;
    }
}

State barrage(Golem& golem) {
    co_await throw_rocks(golem, 3);
    co_await on(2s, barrage, golem); // rests, and starts again
}

State enraged(Golem& golem) {
    co_await all(chase(golem), barrage(golem));
}
// end listing

// listing: boss
State calm(Golem& golem) {
    co_await race(until("half health", [&] { return golem.health <= 50; }), fighting(golem));
    co_yield enraged(golem);
}

State crumbling() {
    co_await 3s;
}

State boss(Golem& golem) {
    co_await race(on(until("no health", [&] { return golem.health <= 0; }), crumbling()),
                  calm(golem));
}
// end listing

// listing: living
State living(Roster<Golem>& golems, Golem& golem) {
    co_await boss(golem);
    golems.erase(golem);
}
// end listing

// NOLINTEND(misc-definitions-in-headers)

} // namespace tutorial
