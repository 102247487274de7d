// Small cases of the faults that random programs and the tests of the limits have found.

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <cstdint>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State nap(Duration length) {
    co_await length;
}

/// Every third level leaves its `Resumable` frozen; the others go on awaiting theirs.
State nest(std::vector<int>& exits, const int& outer_level, int deepest) {
    const int level = outer_level + 1;
    const auto guard = on_exit([&] { exits.push_back(outer_level + 1); });
    std::optional<Resumable> body;
    if (level < deepest) {
        body = Resumable{nest(exits, level, deepest)};
        co_await race(*body, level % 3 == 0 ? 0h : 1h);
    }
    co_await never();
}

State broken(int& starts) {
    if (++starts < 1'000)
        throw std::runtime_error{"broken"};
    co_return;
}

State spin() {
    for (;;)
        co_await 0s;
}

State stop_and_fail(Machine& machine) {
    const auto fail = [&machine]() -> bool {
        machine.stop();
        throw std::runtime_error{"failed"};
    };
    co_await all(1ms, until(fail));
}

State await_body(Resumable& body) {
    co_await body;
}

State count_exits(int& exits) {
    const auto guard = on_exit([&] { ++exits; });
    co_await never();
}

/// Each time that it begins or thaws, pauses `machine` before it gets to `inner`.
State pause_then_await(Machine& machine, Resumable& inner) {
    const auto pause = [&machine] {
        machine.pause();
        return false;
    };
    co_await race(until(pause), inner);
}

State destroy_on_exit(std::optional<Resumable>& victim, int& exits) {
    const auto guard = on_exit([&] {
        ++exits;
        victim.reset();
    });
    co_await never();
}

State parent_of(State child) {
    co_await std::move(child);
}

} // namespace

TEST_CASE("a tick passes the deadlines of machines that have stopped or gone") {
    Scheduler scheduler;
    Machine stopped = scheduler.spawn(nap(1ms));
    Machine gone = scheduler.spawn(nap(1ms));
    const Machine kept = scheduler.spawn(nap(2ms));
    stopped.stop();
    gone = {};
    scheduler.tick(1ms);
    CHECK(kept.running());
    scheduler.tick(1ms);
    CHECK_FALSE(kept.running());
}

TEST_CASE("deeply nested resumables end innermost first, while their owners' locals live") {
    std::vector<int> exits;
    const int top = 0;
    Scheduler scheduler;
    Machine machine = scheduler.spawn(nest(exits, top, 100));
    machine.stop();

    std::vector<int> expected(100);
    std::iota(expected.rbegin(), expected.rend(), 1);
    CHECK(exits == expected);
}

TEST_CASE("a handler that keeps deferring a restart gives way to an exception") {
    int starts = 0;
    Scheduler scheduler;
    Machine machine = scheduler.spawn(nap(1ms));
    scheduler.on_error([&](const Fault&) { scheduler.defer([&] { machine.go(broken(starts)); }); });
    CHECK_THROWS_WITH(machine.go(broken(starts)), "broken");
    CHECK(starts == 9);
}

TEST_CASE("a fault that stops a machine in mid-step ends the resumable that it awaits") {
    Scheduler scheduler{{.instant_steps = 100}};
    Machine machine = scheduler.spawn(nap(1ms));
    const bool runs_away = GENERATE(false, true);
    Resumable body{runs_away ? spin() : stop_and_fail(machine)};
    CHECK_THROWS(machine.go(await_body(body)));

    // Frozen instead, its child would wait for ever on a wait that is already over.
    machine.go(await_body(body));
    CHECK_FALSE(machine.running());
}

TEST_CASE(
    "a resumable awaited inside a frozen one ends when destroyed, though its machine has gone") {
    int exits = 0;
    Scheduler scheduler;
    std::optional<Resumable> inner{count_exits(exits)};
    Resumable outer{await_body(*inner)};
    Machine machine = scheduler.spawn(await_body(outer));
    machine = {};
    REQUIRE(exits == 0);
    inner.reset();
    CHECK(exits == 1);

    machine = scheduler.spawn(await_body(outer));
    CHECK_FALSE(machine.running());
}

TEST_CASE("a resumable awaited inside another moves to a new machine with it, before it thaws") {
    int exits = 0;
    Scheduler scheduler;
    Machine second;
    std::optional<Resumable> inner{count_exits(exits)};
    Resumable outer{pause_then_await(second, *inner)};
    Machine first = scheduler.spawn(await_body(outer));
    first.stop();
    second = scheduler.spawn(nap(1ms));
    second.go(await_body(outer));
    REQUIRE(second.paused());

    std::vector<std::uint64_t> ended_in;
    const Watch watch =
        scheduler.observe([&](const Transition& end) { ended_in.push_back(end.id); });
    inner.reset();
    CHECK(exits == 1);
    CHECK(ended_in == std::vector{second.id()});
}

TEST_CASE("an exit action of an inner resumable may destroy the frozen one that awaits it") {
    int exits = 0;
    Scheduler scheduler;
    std::optional<Resumable> outer;
    std::optional<Resumable> inner{parent_of(destroy_on_exit(outer, exits))};
    outer.emplace(await_body(*inner));
    Machine machine = scheduler.spawn(await_body(*outer));
    machine.stop();
    inner.reset();
    CHECK(exits == 1);
    CHECK_FALSE(outer);
}

TEST_CASE("states inside a frozen resumable end at the depths that they were entered at") {
    std::vector<int> depths;
    Scheduler scheduler;
    const Watch watch =
        scheduler.observe([&](const Transition& each) { depths.push_back(each.depth); });
    std::optional<Resumable> body{parent_of(nap(1ms))};
    Machine machine = scheduler.spawn(await_body(*body));
    machine.stop();
    body.reset();
    CHECK(depths == std::vector{0, 1, 2, 0, 2, 1});
}
