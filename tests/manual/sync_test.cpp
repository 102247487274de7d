// The listings of the page on waiting on each other and of its recipe, and what they claim.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>
#include <costate/sync.hpp>

#include <array>
#include <string>

using namespace costate;
using namespace std::chrono_literals;

namespace {

// listing: mailbox
State taking_hits(Mailbox<int>& hits, int& health) {
    for (;;) {
        health -= co_await hits;
        co_await 300ms; // hits that come during the flinch are kept
    }
}
// end listing

// listing: semaphore
State crossing(Semaphore& bridge, int& crossed) {
    const Permit permit = co_await bridge.acquire();
    co_await 1s;
    ++crossed;
}
// end listing

// listing: property
State last_stand(const Property<int>& health, int& lowest) {
    lowest = co_await health.until([](int value) { return value < 20; });
}
// end listing

// listing: tokens
struct Enemy {
    int attacks = 0;
    Machine machine;
};

State attacking(Enemy& enemy, Semaphore& tokens, Permit token);

State circling(Enemy& enemy, Semaphore& tokens) {
    co_await on(tokens.acquire(), attacking, enemy, tokens);
}

State attacking(Enemy& enemy, Semaphore& tokens, [[maybe_unused]] Permit token) {
    co_await 500ms;
    ++enemy.attacks;
    co_yield circling(enemy, tokens);
}
// end listing

} // namespace

TEST_CASE("sync: a mailbox keeps hits") {
    Scheduler scheduler;
    // listing: send
    Mailbox<int> hits{scheduler};
    int health = 100;
    const Machine machine = scheduler.spawn(taking_hits(hits, health));

    hits.send(10);
    hits.send(5);
    scheduler.tick(299ms);
    CHECK(health == 90);
    scheduler.tick(1ms);
    CHECK(health == 85);
    // end listing
}

TEST_CASE("sync: a semaphore lets two cross at a time") {
    Scheduler scheduler;
    // listing: bridge
    Semaphore bridge{scheduler, 2};
    int crossed = 0;
    for (int cart = 0; cart < 5; ++cart)
        scheduler.spawn(crossing(bridge, crossed)).detach();
    scheduler.tick(2s);
    CHECK(crossed == 4);
    // end listing
}

TEST_CASE("sync: a property's waiter sees a brief value") {
    Scheduler scheduler;
    // listing: set
    Property<int> health{scheduler, 100};
    int lowest = 0;
    const Machine machine = scheduler.spawn(last_stand(health, lowest));

    health.set(15);
    health.set(60); // healed before the tick
    scheduler.tick(0s);
    CHECK(lowest == 15);
    // end listing
}

TEST_CASE("sync: rewind_check sees heap memory in a mailbox or a property") {
    Scheduler scheduler;
    Rewind rewind{scheduler};
    auto& lines = rewind.make<Mailbox<std::string>>(scheduler);
    auto& title = rewind.make<Property<std::string>>(scheduler, "short");
    lines.send(std::string(100, '!'));
    CHECK_THROWS_AS(rewind.snapshot(), Error);
    lines.clear();
    CHECK_NOTHROW(rewind.snapshot());
    title.set(std::string(100, '!'));
    CHECK_THROWS_AS(rewind.snapshot(), Error);
}

TEST_CASE("recipe: attack tokens") {
    Scheduler scheduler;
    Semaphore tokens{scheduler, 1};
    std::array<Enemy, 4> enemies;
    for (Enemy& enemy : enemies)
        enemy.machine = scheduler.spawn(circling(enemy, tokens));
    const auto attacks = [&] {
        return std::array{enemies[0].attacks, enemies[1].attacks, enemies[2].attacks,
                          enemies[3].attacks};
    };
    scheduler.tick(30s);
    CHECK(attacks() == std::array{15, 15, 15, 15});

    // The first dies in its attack, and the third is paused through its turn.
    enemies[0].machine.stop();
    enemies[2].machine.pause();
    scheduler.tick(750ms);
    enemies[2].machine.resume();
    scheduler.tick(750ms);
    CHECK(attacks() == std::array{15, 16, 16, 16});
}
