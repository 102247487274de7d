// Fine points of the rules. Each could be broken in the engine without any other test failing.

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <cstddef>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

using Log = std::vector<std::string>;

Task<> raise_after(Duration delay, bool& flag) {
    co_await delay;
    flag = true;
}

State raise_and_race(std::size_t& winner) {
    bool flag = false;
    const auto results =
        co_await all(raise_after(10ms, flag), race(10ms, until([&] { return flag; })));
    winner = std::get<1>(results).index();
}

State run_laps(Scheduler& scheduler, int laps, Duration& ended_at) {
    for (int lap = 0; lap < laps; ++lap)
        co_await 1ms;
    ended_at = scheduler.now();
}

State visit(Log& log) {
    log.emplace_back("visit");
    co_return;
}

State stop_then_push(Machine& self, Log& log) {
    const auto guard = on_exit([&] { log.emplace_back("exit"); });
    co_await 1ms;
    self.stop();
    self.push(visit(log));
    co_await 0s;
    log.emplace_back("went on");
}

State await_flag(const bool& flag) {
    co_await until([&] { return flag; });
}

State spawn_then_raise(Scheduler& scheduler, Machine& spawned, bool& flag) {
    co_await next_frame();
    spawned = scheduler.spawn(await_flag(flag));
    flag = true;
}

State send_next_frame(Signal<>& signal, int count) {
    co_await next_frame();
    for (int sent = 0; sent < count; ++sent)
        signal.send();
    co_await never();
}

Task<> step_next_frame(int steps) {
    co_await next_frame();
    for (int step = 0; step < steps; ++step)
        co_await 0s;
}

State step_in_two_branches(int steps) {
    co_await all(step_next_frame(steps), step_next_frame(steps));
}

State fade(std::vector<float>& seen) {
    co_await over(1h, [&](float progress) { seen.push_back(progress); });
}

} // namespace

TEST_CASE("conditions are checked between two timers of one machine that end together") {
    std::size_t winner = 0;
    Scheduler scheduler;
    const Machine machine = scheduler.spawn(raise_and_race(winner));
    scheduler.tick(10ms);
    CHECK(winner == 1);
}

TEST_CASE("a chain of timers does not drift at a speed that does not divide them") {
    Duration ended_at{};
    Scheduler scheduler;
    Machine machine = scheduler.spawn(run_laps(scheduler, 3'000, ended_at));
    machine.set_speed(3);
    scheduler.tick(2s);
    CHECK(ended_at == 1s);
}

TEST_CASE("a push that follows a machine's stop of itself has nothing to come back to") {
    Log log;
    Scheduler scheduler;
    Machine machine;
    machine = scheduler.spawn(stop_then_push(machine, log));
    scheduler.tick(1ms);
    CHECK(log == Log{"exit", "visit"});
    CHECK_FALSE(machine.running());
}

TEST_CASE("a machine spawned during the checks has its turn in them") {
    bool flag = false;
    Scheduler scheduler;
    Machine spawned;
    const Machine spawner = scheduler.spawn(spawn_then_raise(scheduler, spawned, flag));
    scheduler.tick(1ms);
    CHECK(spawned.id() == 2);
    CHECK_FALSE(spawned.running());
}

TEST_CASE("a bystander whose one event crosses the limit is spared") {
    Scheduler scheduler{{.events = 10}};
    Signal<> signal{scheduler};
    const Machine heavy = scheduler.spawn(send_next_frame(signal, 10));
    const Machine bystander = scheduler.spawn(send_next_frame(signal, 1));
    CHECK_NOTHROW(scheduler.tick(1ms));
    CHECK(bystander.running());
}

TEST_CASE("the instant steps of one branch do not count against the next") {
    Scheduler scheduler{{.instant_steps = 100}};
    const Machine machine = scheduler.spawn(step_in_two_branches(60));
    CHECK_NOTHROW(scheduler.tick(1ms));
    CHECK_FALSE(machine.running());
}

TEST_CASE("a long tween reports 1 only as it ends, though a float rounds up to it sooner") {
    std::vector<float> seen;
    Scheduler scheduler;
    const Machine machine = scheduler.spawn(fade(seen));
    scheduler.tick(1h - 2us);
    scheduler.tick(2us);
    REQUIRE(seen.size() == 3);
    CHECK(seen[1] < 1);
    CHECK(seen[2] == 1);
}
