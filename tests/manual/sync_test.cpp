// The listings of the page on waiting on each other, and what it claims.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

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

} // namespace

TEST_CASE("sync: a mailbox keeps hits") {
    Scheduler scheduler;
    Mailbox<int> hits{scheduler};
    int health = 100;
    const Machine machine = scheduler.spawn(taking_hits, hits, health);

    hits.send(10);
    hits.send(5);
    scheduler.tick(299ms);
    CHECK(health == 90);
    scheduler.tick(1ms);
    CHECK(health == 85);
}

TEST_CASE("sync: a semaphore lets two cross at a time") {
    Scheduler scheduler;
    Semaphore bridge{scheduler, 2};
    int crossed = 0;
    for (int cart = 0; cart < 5; ++cart)
        scheduler.spawn(crossing, bridge, crossed).detach();
    scheduler.tick(2s);
    CHECK(crossed == 4);
}

TEST_CASE("sync: a property's waiter sees a brief value") {
    Scheduler scheduler;
    // listing: set
    Property<int> health{scheduler, 100};
    int lowest = 0;
    const Machine machine = scheduler.spawn(last_stand, health, lowest);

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
