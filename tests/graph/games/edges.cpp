// Each kind of edge.

#include "game.hpp"

namespace edges {

struct Knight {
    Signal<> horn;
    Mailbox<int> blows;
    Machine machine;
    int health = 2;
};

State resting(Knight& knight);
State fighting(Knight& knight);

State fallen(Knight& /*knight*/) {
    co_await never();
}

State hurt(Knight& knight, int damage) {
    knight.health -= damage;
    co_await 1s;
    co_yield resting(knight);
}

// Its transitions are those of whichever state awaits it.
Task<> take_blows(Knight& knight) {
    co_await race(on(knight.blows, hurt, knight),
                  on(until("no health", [&] { return knight.health <= 0; }), fallen(knight)));
}

State swinging(Knight& knight) {
    co_await 1s;
    co_yield exit_to(resting(knight));
}

State aiming(Knight& knight) {
    co_await race(on(knight.horn, exit_to(fallen(knight))), on(1s, swinging, knight));
}

State shouting(Knight& /*knight*/) {
    co_await 500ms;
}

State fighting(Knight& knight) {
    co_await all(aiming(knight), shouting(knight), take_blows(knight),
                 on(until([&] { return knight.health > 9; }), resting, knight));
}

State dozing(Knight& /*knight*/) {
    co_await 10s;
}

State resting(Knight& knight) {
    co_await race(on(knight.horn, fighting, knight), on(5s, fighting, knight), take_blows(knight),
                  dozing(knight));
}

template <int Seconds>
State stunned(Knight& /*knight*/) {
    co_await std::chrono::seconds{Seconds};
}

struct Herald {
    State calling() {
        co_await 1s;
        knight.machine.push(stunned<1>(knight));
    }

    Knight& knight;
};

} // namespace edges

void play_edges(Scheduler& scheduler) {
    using namespace edges;
    Knight knight{Signal<>{scheduler}, Mailbox<int>{scheduler}, {}};
    Herald herald{knight};
    knight.machine = scheduler.spawn("knight", resting(knight));
    const Machine calls = scheduler.spawn(&Herald::calling, herald);
    const Machine clock = scheduler.spawn([]() -> State { co_await 2s; });
    scheduler.tick(3s);
    knight.horn.send();
    scheduler.tick(3s);
    knight.blows.send(1);
    scheduler.tick(2s);
    if (knight.health > 0)
        knight.machine.go(hurt, knight, 1);
    scheduler.tick(2s);
}
