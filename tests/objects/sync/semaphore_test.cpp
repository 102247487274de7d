#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/inspect.hpp>
#include <costate/sync.hpp>

#include <array>

namespace {

struct Yard : Scene {
    using Scene::Scene;

    State use(const char* who, Duration length) {
        const Permit permit = co_await token.acquire();
        note(who);
        co_await length;
    }

    State keep(Permit permit, Duration length) {
        note(permit ? "kept" : "empty");
        co_await length;
    }

    Semaphore token{scheduler, 1};
};

State attack_for_ever(Semaphore& tokens, Duration length, int& turns) {
    for (;;) {
        const Permit permit = co_await tokens.acquire();
        co_await length;
        ++turns;
    }
}

} // namespace

TEST_CASE("semaphores and permits are move-only") {
    STATIC_CHECK(std::is_nothrow_move_constructible_v<Semaphore>);
    STATIC_CHECK_FALSE(std::is_copy_constructible_v<Semaphore>);
    STATIC_CHECK_FALSE(std::is_constructible_v<Semaphore, Scheduler&, double>);
    STATIC_CHECK(std::is_nothrow_move_assignable_v<Permit>);
    STATIC_CHECK_FALSE(std::is_copy_constructible_v<Permit>);
    STATIC_CHECK_FALSE(std::is_convertible_v<Permit, bool>);
}

TEST_CASE_METHOD(Scene, "a permit goes back when it is destroyed or assigned to") {
    Semaphore tokens{scheduler, 2};
    Permit first = tokens.try_acquire();
    {
        Permit second = tokens.try_acquire();
        CHECK((first && second));
        CHECK_FALSE(tokens.try_acquire());
        first = std::move(second);
        CHECK(tokens.available() == 1);
    }
    CHECK(tokens.available() == 1);
    Permit& same = first;
    first = std::move(same);
    CHECK(tokens.available() == 1);
    first = {};
    CHECK_FALSE(first);
    CHECK(tokens.available() == 2);
}

TEST_CASE_METHOD(Yard, "permits are handed over in turn, at the instant they come back") {
    token = Semaphore{scheduler, 2};
    const std::array machines{spawn(use("a", 300ms)), spawn(use("b", 100ms)), spawn(use("c", 50ms)),
                              spawn(use("d", 1s)), spawn(use("e", 1s))};
    scheduler.tick(2s);
    CHECK(notes() == "0: a, b; 100: c; 150: d; 300: e");
    CHECK(token.available() == 2);
}

TEST_CASE_METHOD(Yard, "four enemies that share one attack token take turns evenly") {
    const int rate = GENERATE(1, 30, 60, 144);
    std::array<int, 4> turns{};
    for (int& count : turns)
        spawn(attack_for_ever(token, 500ms, count)).detach();
    for (int tick = 0; tick < 30 * rate; ++tick)
        scheduler.tick(Seconds{1.0 / rate});
    CHECK(turns == std::array{15, 15, 15, 15});
}

TEST_CASE_METHOD(Yard, "a permit that is owed to an awake waiter is not available") {
    Permit permit = token.try_acquire();
    Machine waiter = spawn(use("waiter", 1s));
    permit = {};
    CHECK(notes().empty());
    CHECK(token.available() == 0);
    CHECK_FALSE(token.try_acquire());
    waiter.pause();
    CHECK(token.available() == 1);
    scheduler.tick(10ms);
    waiter.resume();
    CHECK(notes() == "10: waiter");
}

TEST_CASE_METHOD(Yard, "a waiter that gives up leaves the line") {
    const Machine a = spawn(use("a", 100ms));
    const Machine b = spawn(then(within(100ms, token.acquire()), "gave up"));
    const Machine c = spawn(use("c", 100ms));
    scheduler.tick(1s);
    CHECK(notes() == "0: a; 100: gave up, c");
}

TEST_CASE_METHOD(Yard, "a frozen waiter keeps its place, and a frozen holder its permit") {
    Machine a = spawn(use("a", 100ms));
    Machine b = spawn(use("b", 100ms));
    const Machine c = spawn(use("c", 100ms));
    const Machine d = spawn(use("d", 100ms));
    a.push(then(50ms, "a thaws"));
    b.push(then(200ms, "b thaws"));
    scheduler.tick(1s);
    CHECK(notes() == "0: a; 50: a thaws; 150: c; 200: b thaws; 250: b; 350: d");
}

TEST_CASE_METHOD(Yard, "a slowed holder keeps its permit for longer") {
    Machine a = spawn(use("a", 100ms));
    const Machine b = spawn(use("b", 100ms));
    a.set_speed(0.25);
    scheduler.tick(1s);
    CHECK(notes() == "0: a; 400: b");
}

TEST_CASE_METHOD(Yard, "a permit can be passed to a successor") {
    const auto by_yield = [&]() -> State {
        Permit permit = co_await token.acquire();
        co_yield keep(std::move(permit), 100ms);
    };
    const auto attack = [&](Permit permit) { return keep(std::move(permit), 100ms); };
    const auto by_on = [&]() -> State { co_await race(1s, on(token.acquire(), attack)); };
    const std::array machines{spawn(by_yield), spawn(by_on), spawn(use("last", 0s))};
    scheduler.tick(1s);
    CHECK(notes() == "0: kept; 100: kept; 200: last");
    CHECK(token.available() == 1);
}

TEST_CASE_METHOD(Yard, "a permit comes back from a stop, a fault and a cancelled all") {
    catch_faults();
    const auto failing = [&]() -> State {
        const Permit permit = co_await token.acquire();
        co_await fail("oops", 10ms);
    };
    const auto cancelled = [&]() -> State {
        co_await race(all(token.acquire(), never()), 50ms);
        co_await never();
    };
    Machine stopped = spawn(use("first", 1s));
    const std::array machines{spawn(failing), spawn(cancelled), spawn(use("last", 0s))};
    stopped.stop();
    scheduler.tick(1s);
    CHECK(notes() == "0: first; 10: fault in lambda; 50: last");
}

TEST_CASE_METHOD(Yard, "a permit outlives its semaphore, and still goes to a waiter") {
    const std::array machines{spawn(use("a", 100ms)), spawn(use("b", 100ms))};
    token = Semaphore{scheduler, 0};
    scheduler.tick(1s);
    CHECK(notes() == "0: a; 100: b");
    CHECK(token.available() == 0);
}

TEST_CASE("a permit outlives its scheduler") {
    Permit permit;
    {
        Yard yard;
        permit = yard.token.try_acquire();
        yard.spawn(yard.use("never", 1s)).detach();
    }
    CHECK(permit);
}

TEST_CASE_METHOD(Yard, "misuse of a semaphore is refused, and takes no permit") {
    CHECK(Mentioning{"Semaphore", "negative", "Pass zero or more"} ==
          error_of([&] { static_cast<void>(Semaphore{scheduler, -1}); }));

    Scheduler other;
    CHECK(Mentioning{"a Semaphore of another scheduler"} ==
          error_of([&] { static_cast<void>(other.spawn(use("never", 1s))); }));

    const Semaphore moved = std::move(token);
    const Mentioning refusal{"a Semaphore", "moved from"};
    CHECK(refusal == error_of([&] { static_cast<void>(token.available()); }));
    CHECK(refusal == error_of([&] { static_cast<void>(token.try_acquire()); }));
    CHECK(refusal == error_of([&] { static_cast<void>(spawn(use("never", 1s))); }));
    CHECK(moved.available() == 1);
}

TEST_CASE("a permit that goes round without end in one instant meets the events limit") {
    Yard yard{{.instant_steps = 1000, .events = 100}};
    yard.catch_faults();
    Permit permit = yard.token.try_acquire();
    int turns = 0;
    const Machine a = yard.spawn(attack_for_ever(yard.token, 0s, turns));
    const Machine b = yard.spawn(attack_for_ever(yard.token, 0s, turns));
    permit = {};
    yard.scheduler.tick(1s);
    CHECK(Mentioning{"more than 100 events in one instant"} == yard.faults());
    CHECK(yard.token.available() == 1);
}

TEST_CASE_METHOD(Yard, "the live tree names a wait for a permit") {
    const Permit permit = token.try_acquire();
    const Machine machine = spawn(use("never", 1s));
    CHECK(inspect(machine).tree.back().name == "acquire");
}
