// The listings of the pages on inspection, testing and rewind, and what those pages claim.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>
#include <costate/testing.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

/// `text` with each place in this file written as `@`.
std::string without_places(std::string text) {
    const std::string file = fmt::format("{}:", __FILE__);
    for (auto at = text.find(file); at != std::string::npos; at = text.find(file)) {
        const auto end =
            std::min(text.find_first_not_of("0123456789", at + file.size()), text.size());
        text = fmt::format("{}@{}", text.substr(0, at), text.substr(end));
    }
    return text;
}

enum class Action { use };

State open(Input<Action>& input);

// listing: door
State closed(Input<Action>& input) {
    co_await input.pressed(Action::use);
    co_yield open(input);
}

State open(Input<Action>& input) {
    co_await race(2s, input.pressed(Action::use));
    co_yield closed(input);
}
// end listing

TEST_CASE("inspection: the live tree and the trace") {
    Scheduler scheduler;
    Input<Action> input{scheduler};
    // listing: inspect
    const Trace trace{scheduler};
    const Machine door = scheduler.spawn("door", closed, input);
    input.press(Action::use);
    scheduler.tick(500ms);

    const std::string tree = fmt::format("{}", door);
    const std::string history = fmt::format("{}", trace);
    // end listing
    CHECK(without_places(tree) == "door\n"
                                  "  open at @, for 0.500 s\n"
                                  "    race\n"
                                  "      after 2 s, 1.500 s left\n"
                                  "      pressed action 0");
    CHECK(without_places(history) == "0.000 door: -> closed\n"
                                     "0.000 door: closed -> open (pressed, @)");

    std::vector<double> bars;
    for (const Activity& row : inspect(door).tree) {
        if (row.left && row.length > 0s)
            bars.push_back(1.0 * *row.left / row.length);
    }
    CHECK(bars == std::vector{0.75});
}

// listing: show
State patrol(const Input<Action>& input) {
    int laps = 0;
    const auto shown = show("laps", laps);
    const auto also = show("using", [&] { return input.down(Action::use); });
    for (;; ++laps)
        co_await 2s;
}
// end listing

TEST_CASE("inspection: values") {
    Scheduler scheduler;
    const Input<Action> input{scheduler};
    const Machine guard = scheduler.spawn(patrol, input);
    scheduler.tick(7s);
    CHECK(to_string(guard).ends_with(
        "for 7.000 s\n    laps = 3\n    using = false\n    after 2 s, 1.000 s left"));
}

// listing: labels
struct Sentry {
    Signal<> alarm;
    bool sees_player = false;
};

State attack() {
    co_await over("lunge", 500ms, [](float) {});
}

State keep_watch(Sentry& sentry) {
    co_await race(on(until("sees player", [&] { return sentry.sees_player; }), attack()),
                  on(sentry.alarm, attack));
}
// end listing

TEST_CASE("inspection: labels and names") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    // listing: names
    Sentry sentry{Signal<>{scheduler, "alarm"}};
    const Machine machine = scheduler.spawn("sentry", keep_watch, sentry);
    // end listing
    CHECK(without_places(to_string(machine)) == "sentry\n"
                                                "  keep_watch at @, for 0.000 s\n"
                                                "    race\n"
                                                "      on -> attack\n"
                                                "        until \"sees player\" at @\n"
                                                "      on\n"
                                                "        signal \"alarm\"");
    sentry.sees_player = true;
    scheduler.tick(10ms);
    CHECK(without_places(to_string(trace.transitions().back())) ==
          "0.000 sentry: keep_watch -> attack (until \"sees player\", @)");
}

// listing: test
TEST_CASE("a door closes 2 s after it was opened") {
    Scheduler scheduler;
    testkit::Simulation simulation{scheduler, GENERATE(30.0, 60.0, 144.0)};
    Input<Action> input{scheduler};
    const Machine door = scheduler.spawn(closed, input);

    simulation.tap(1s, input, Action::use);
    simulation.run_for(5s);
    CHECK(simulation.entered() == testkit::Timeline{{0s, "closed"}, {1s, "open"}, {3s, "closed"}});
}
// end listing

TEST_CASE("testing: run_until") {
    Scheduler scheduler;
    testkit::Simulation simulation{scheduler};
    Input<Action> input{scheduler};
    const Machine door = scheduler.spawn("door", open(input));
    CHECK(simulation.run_until([&] { return door.is_in<closed>(); }) == 120);
    CHECK_THROWS_WITH(simulation.run_until([&] { return door.is_in("open"); }, 1s),
                      ContainsSubstring("run_until gave up after 60 ticks") &&
                          ContainsSubstring("pressed action 0"));
}

// listing: world
struct World {
    explicit World(Scheduler& scheduler) : input(scheduler) {}

    int coins = 0;
    Input<Action> input;
    Machine miner;
};

State mining(World& world) {
    for (int streak = 1;; ++streak) {
        co_await race(1s, world.input.pressed(Action::use));
        world.coins += streak;
    }
}
// end listing

TEST_CASE("rewind: a state is back on its line, with its locals") {
    // listing: restore
    Scheduler scheduler;
    Rewind rewind{scheduler};
    World& world = rewind.make<World>(scheduler);
    world.miner = scheduler.spawn(mining, world);

    scheduler.tick(1500ms);
    const Snapshot before = rewind.snapshot();
    scheduler.tick(10s);

    rewind.restore(before); // streak is 2 again, and the wait has 500 ms left
    CHECK(world.coins == 1);
    scheduler.tick(500ms);
    CHECK(world.coins == 3);
    // end listing
}

struct Mine {
    Mine() { world.miner = scheduler.spawn(mining, world); }

    Scheduler scheduler;
    Rewind rewind{scheduler};
    World& world = rewind.make<World>(scheduler);
};

TEST_CASE_METHOD(Mine, "rewind: a container in the arena") {
    // listing: pmr
    auto& scores = rewind.make<std::pmr::vector<int>>(rewind.resource());
    scores.push_back(1);
    const Snapshot before = rewind.snapshot();
    scores.resize(1000);
    rewind.restore(before);
    CHECK(scores.size() == 1);
    // end listing
}

// listing: holds_heap
State talking(std::size_t length) {
    const std::string line(length, '!'); // wrong: held across a wait
    co_await (line.size() * 50ms);
}
// end listing

TEST_CASE_METHOD(Mine, "rewind: rewind_check sees a long string, but not a short one") {
    world.miner.go(talking, 3U);
    CHECK_NOTHROW(rewind.snapshot());
    world.miner.go(talking, 100U);
    CHECK_THROWS_WITH(rewind.snapshot(),
                      ContainsSubstring("a local, parameter or capture of 'talking'") &&
                          ContainsSubstring("bytes on the heap"));
}

TEST_CASE_METHOD(Mine, "rewind: a state made in the game loop is refused") {
    world.miner.go(mining(world));
    CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("was made outside the arena"));
}

// listing: rollback
struct Rollback {
    /// Plays the next tick with the input that is known, or guessed, for it.
    void advance(bool used) {
        inputs[ticks % inputs.size()] = used;
        play(ticks++);
    }

    /// Gives the real input of one of the latest eight ticks.
    void correct(std::size_t tick, bool used) {
        inputs[tick % inputs.size()] = used;
        rewind.restore(before[tick % before.size()]);
        while (tick < ticks)
            play(tick++);
    }

    void play(std::size_t tick) {
        rewind.snapshot(before[tick % before.size()]);
        world.input.set(Action::use, inputs[tick % inputs.size()] ? 1.0F : 0.0F);
        scheduler.tick(1s / 60.0);
    }

    Scheduler& scheduler;
    Rewind& rewind;
    World& world;
    std::array<Snapshot, 8> before{};
    std::array<bool, 8> inputs{};
    std::size_t ticks = 0;
};
// end listing

TEST_CASE("rewind: late input, once corrected, gives the run that prompt input does") {
    Mine prompt;
    Mine late;
    Rollback first{prompt.scheduler, prompt.rewind, prompt.world};
    Rollback second{late.scheduler, late.rewind, late.world};
    for (std::size_t tick = 0; tick < 20; ++tick) {
        first.advance(tick == 12);
        second.advance(false);
    }
    CHECK(late.world.coins == 0);
    second.correct(12, true);
    CHECK(prompt.world.coins == 1);
    CHECK(late.world.coins == 1);
    CHECK(to_string(late.scheduler) == to_string(prompt.scheduler));
}

TEST_CASE_METHOD(Mine, "testing: sync_test finds what a rewind misses") {
    // listing: sync_test
    const auto step = [&](int tick) {
        world.input.set(Action::use, tick % 10 == 0 ? 1.0F : 0.0F);
        scheduler.tick(1s / 60.0);
    };
    const auto checksum = [&] { return static_cast<std::uint64_t>(world.coins); };
    CHECK_FALSE(testkit::sync_test(rewind, 100, step, checksum));
    // end listing

    std::uint64_t outside = 0;
    const auto desync = testkit::sync_test(rewind, 100, step, [&] { return ++outside; });
    REQUIRE(desync);
    CHECK(desync->tick == 1);
}

} // namespace
