// The listings of docs/recipes-structure.md and docs/statecharts.md.

#include "structure.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/testing.hpp>

#include <random>
#include <string>
#include <utility>
#include <vector>

using namespace costate;
using namespace structure;
using namespace std::chrono_literals;
using testkit::Simulation;
using testkit::Timeline;

namespace {

struct Stage {
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
};

State stagger() {
    co_await 500ms;
}

struct Door {
    Signal<> use;
    Signal<> smash;
    bool locked = false;
};

State opened(Door& door);

State broken() {
    co_await never();
}

// listing: door
State closed(Door& door) {
    const auto unlocked = [&] { return !door.locked; };
    co_await on(door.use.when(unlocked), opened, door); // use [not locked] -> opened
}

State opened(Door& door) {
    co_await on(2s, closed, door); // after(2 s) -> closed
}

State intact(Door& door, State initial) { // a composite state around closed and opened
    co_await race(std::move(initial), on(door.smash, broken));
}
// end listing

// listing: last_signal
State searching(Signal<>& found) {
    co_await 1s;
    found.send(); // only queued, and then this state ends
}

State raiding(Signal<>& found) {
    co_await race(on(found, looting), searching(found));
    co_yield leaving(); // taken, although the signal is the first branch
}
// end listing

struct Thief {
    bool has_pick = false;
    bool has_axe = false;
    bool seen = false;
};

Task<bool> try_for(Duration length, bool succeeds) {
    co_await length;
    co_return succeeds;
}

Task<bool> pick_lock(Thief& thief) {
    return try_for(2s, thief.has_pick);
}

Task<bool> break_door(Thief& thief) {
    return try_for(1s, thief.has_axe);
}

// listing: tree
Task<bool> get_in(Thief& thief) { // a selector
    if (co_await pick_lock(thief))
        co_return true;
    co_return co_await break_door(thief);
}

Task<> burgle(Thief& thief) { // a sequence
    if (co_await get_in(thief))
        co_await looting();
}

State thieving(Thief& thief) { // being seen aborts whatever is running
    co_await race(until([&] { return thief.seen; }), burgle(thief));
    co_yield leaving();
}
// end listing

} // namespace

TEST_CASE_METHOD(Stage, "structure: a dialogue branches, loops and ignores a double click") {
    Talk talk{scheduler};
    const Machine machine = scheduler.spawn(toll(talk));
    for (const auto time : {1s, 1s, 2s, 3s})
        simulation.at(time, [&] { talk.answers.send(Answer::no); });
    simulation.at(4s, [&] { talk.answers.send(Answer::yes); });
    simulation.run_for(1500ms);
    CHECK(talk.question == "Five, then?");
    simulation.run_for(5s);
    CHECK(
        simulation.entered() ==
        Timeline{{0s, "toll"}, {1s, "haggling"}, {2s, "toll"}, {3s, "haggling"}, {4s, "passing"}});
    CHECK(talk.gold == 5);
    CHECK(talk.question.empty());
}

TEST_CASE_METHOD(Stage, "structure: a dialogue that is cut short takes its question down") {
    Talk talk{scheduler};
    Machine machine = scheduler.spawn(toll(talk));
    machine.stop();
    CHECK(talk.question.empty());
    CHECK(talk.gold == 10);
}

TEST_CASE_METHOD(Stage, "structure: a weighted choice is the same with every standard library") {
    std::minstd_rand random; // its numbers end in 1, 4, 6, 7, 1, 3, 1, 5, 1, 1, 1, 7, 7, 9
    const Machine machine = scheduler.spawn(choosing(random));
    simulation.run_for(1900ms);
    CHECK(simulation.entered() == Timeline{{0s, "choosing"},
                                           {0s, "jab"},
                                           {100ms, "jab"},
                                           {200ms, "sweep"},
                                           {400ms, "sweep"},
                                           {600ms, "jab"},
                                           {700ms, "jab"},
                                           {800ms, "jab"},
                                           {900ms, "jab"},
                                           {1000ms, "jab"},
                                           {1100ms, "jab"},
                                           {1200ms, "jab"},
                                           {1300ms, "sweep"},
                                           {1500ms, "sweep"},
                                           {1700ms, "roar"}});
}

TEST_CASE_METHOD(Stage, "structure: added children share a group and an end, but not a freeze") {
    Mailbox<> orders{scheduler};
    TimeGroup enemies{scheduler};
    Machine boss = scheduler.spawn(summoning(scheduler, orders));
    enemies.add(boss);
    enemies.set_speed(0.5);
    for (const auto time : {0s, 1s, 2s})
        simulation.at(time, [&] { orders.send(); });
    simulation.at(1500ms, [&] { boss.push(stagger); });
    simulation.at(4s, [&] { boss.stop(); });
    simulation.run_for(10s);
    CHECK(simulation.entered() == Timeline{{0s, "summoning"},
                                           {0s, "imp"},
                                           {1s, "imp"},
                                           {1500ms, "stagger"},
                                           {2s, "vanishing"},
                                           {2500ms, "imp"},
                                           {3s, "vanishing"}});
}

TEST_CASE_METHOD(Stage, "structure: shallow history starts the latest child afresh") {
    Sentry sentry{Signal<>{scheduler}};
    const Machine machine = scheduler.spawn(on_duty(sentry));
    for (const auto time : {2500ms, 4500ms})
        simulation.at(time, [&] { sentry.noise.send(); });
    simulation.run_for(7s);
    CHECK(simulation.entered() == Timeline{{0s, "on_duty"},
                                           {0s, "latest_duty"},
                                           {0s, "patrol"},
                                           {2s, "rest"},
                                           {3s, "latest_duty"},
                                           {3s, "rest"},
                                           {4s, "patrol"},
                                           {5s, "latest_duty"},
                                           {5s, "patrol"},
                                           {7s, "rest"}});
}

TEST_CASE_METHOD(Stage, "structure: a child machine gives its result through a parent's local") {
    Signal<> slip{scheduler};
    const Machine machine = scheduler.spawn(burgling(slip));
    const bool slips = GENERATE(false, true);
    if (slips)
        simulation.at(800ms, [&] { slip.send(); });
    simulation.run_for(2s);
    const testkit::Entered last{slips ? 800ms : 1500ms, slips ? "leaving" : "looting"};
    CHECK(simulation.entered() ==
          Timeline{{0s, "burgling"}, {0s, "probing"}, {500ms, "turning"}, last});
}

TEST_CASE_METHOD(Stage, "structure: a shared transition leaves each state that names it") {
    Rat rat{Mailbox<>{scheduler}};
    const Machine machine = scheduler.spawn(sniffing(rat));
    for (const auto time : {500ms, 2500ms, 2700ms})
        simulation.at(time, [&] { rat.scares.send(); });
    simulation.run_for(4s);
    CHECK(simulation.entered() == Timeline{{0s, "sniffing"},
                                           {500ms, "fleeing"},
                                           {1s, "sniffing"},
                                           {2s, "eating"},
                                           {2500ms, "fleeing"},
                                           {3s, "sniffing"},
                                           {3s, "fleeing"},
                                           {3500ms, "sniffing"}});
}

TEST_CASE_METHOD(Stage, "statecharts: a guard, a timeout and a transition out of a composite") {
    Door door{Signal<>{scheduler}, Signal<>{scheduler}};
    door.locked = true;
    const Machine machine = scheduler.spawn(intact(door, opened(door)));
    simulation.at(3500ms, [&] { door.locked = false; });
    for (const auto time : {3s, 4s})
        simulation.at(time, [&] { door.use.send(); });
    simulation.at(5s, [&] { door.smash.send(); });
    simulation.run_for(10s);
    CHECK(simulation.entered() ==
          Timeline{{0s, "intact"}, {0s, "opened"}, {2s, "closed"}, {4s, "opened"}, {5s, "broken"}});
}

TEST_CASE_METHOD(Stage, "statecharts: a child's end is seen before its last signal") {
    Signal<> found{scheduler};
    const Machine machine = scheduler.spawn(raiding(found));
    simulation.run_for(2s);
    CHECK(simulation.entered() == Timeline{{0s, "raiding"}, {0s, "searching"}, {1s, "leaving"}});
}

TEST_CASE_METHOD(Stage, "statecharts: queued events come before one that a state sends") {
    Signal<int> queued{scheduler};
    Signal<int> raised{scheduler};
    std::vector<int> received;
    const Machine machine = scheduler.spawn([&]() -> State {
        received.push_back(co_await queued);
        raised.send(3);
        for (;;) {
            const auto event = co_await race(raised, queued);
            received.push_back(event.index() == 0 ? std::get<0>(event) : std::get<1>(event));
        }
    });
    queued.send(1);
    queued.send(2);
    scheduler.tick(0s);
    CHECK(received == std::vector{1, 2, 3});
}

TEST_CASE_METHOD(Stage, "statecharts: a region that leaves by exit_to takes the event") {
    Signal<> alarm{scheduler};
    std::string heard;
    const auto listen = [&](char region) -> State {
        co_await alarm;
        heard += region;
    };
    const auto leave = [&]() -> State { co_await on(alarm, exit_to(broken())); };
    const Machine machine =
        scheduler.spawn([&]() -> State { co_await all(listen('a'), leave(), listen('c')); });
    alarm.send();
    scheduler.tick(0s);
    CHECK(heard == "a");
    CHECK(machine.state() == "broken");
}

TEST_CASE_METHOD(Stage, "statecharts: a stopwatch runs on while its state is frozen") {
    Stopwatch watch;
    const auto timed = [&]() -> State {
        watch = co_await stopwatch();
        co_await never();
    };
    Machine machine{scheduler};
    const auto check_times = [&] {
        scheduler.tick(700ms);
        CHECK(watch.elapsed() == 800ms);
        CHECK(machine.time_in_state() == 300ms);
    };
    SECTION("by a Resumable") {
        machine.go([&]() -> State {
            Resumable body{timed()};
            co_await within(100ms, body);
            co_await stagger();
            co_await body;
        });
        scheduler.tick(100ms);
        check_times();
    }
    SECTION("by a push") {
        machine.go(timed);
        scheduler.tick(100ms);
        machine.push(stagger);
        check_times();
    }
}

TEST_CASE_METHOD(Stage, "statecharts: a selector, a sequence and an abort, as in a tree") {
    Thief thief;
    const auto play = [&] {
        const Machine machine = scheduler.spawn(thieving(thief));
        simulation.run_for(10s);
        return simulation.entered();
    };
    SECTION("the first choice succeeds") {
        thief.has_pick = true;
        CHECK(play() == Timeline{{0s, "thieving"}, {2s, "looting"}, {2s, "leaving"}});
    }
    SECTION("the second choice succeeds") {
        thief.has_axe = true;
        CHECK(play() == Timeline{{0s, "thieving"}, {3s, "looting"}, {3s, "leaving"}});
    }
    SECTION("both fail") {
        CHECK(play() == Timeline{{0s, "thieving"}, {3s, "leaving"}});
    }
    SECTION("the condition aborts a running task") {
        thief.has_pick = true;
        simulation.at(1s, [&] { thief.seen = true; });
        CHECK(play() == Timeline{{0s, "thieving"}, {1s, "leaving"}});
    }
}
