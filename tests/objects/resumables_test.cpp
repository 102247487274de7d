#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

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

TEST_CASE_METHOD(Scene, "a resumable is frozen by a cancelled wait, and goes on where it was") {
    const Machine machine = spawn([&]() -> State {
        Resumable body{brief(500ms)};
        co_await 100ms;
        co_await within(200ms, body);
        note("away");
        co_await 1s;
        co_await body;
        note("finished");
        co_await body;
        note("at once");
    });
    run(1, 200ms);
    CHECK(machine.is_in("brief"));
    run(1, 200ms);
    CHECK_FALSE(machine.is_in("brief"));
    CHECK(machine.state() == "lambda");
    run(1, 1s);
    CHECK(machine.state() == "brief");
    CHECK(machine.time_in_state() == 300ms);
    run(1, 1s);
    CHECK(notes() == "100: enter brief; 300: away; 1600: exit brief, finished, at once");
}

TEST_CASE_METHOD(Scene, "nothing of a frozen child runs, and events pass it by") {
    bool open = false;
    const auto child = [&]() -> State {
        co_await all(move("move"), hear("bell"), then(frames(3), "frames"),
                     then(until([&] { return open; }), "open"),
                     over(400ms, [&](float t) { note("at", t); }));
    };
    const Machine machine = spawn([&]() -> State {
        Resumable body{child()};
        co_await race(body, hit);
        co_await hit;
        co_await body;
    });
    run(1, 100ms);
    CHECK(notes() == "0: at 0, move 0.1; 100: at 0.25");
    hit.send(0);
    bell.send();
    run(1, 100ms);
    CHECK(notes().empty());
    open = true;
    run(5, 100ms);
    CHECK(notes().empty());
    hit.send(0);
    run(2, 100ms);
    CHECK(notes() == "700: open, move 0.1; 800: at 0.5, frames, move 0.1; 900: at 0.75");
}

TEST_CASE_METHOD(Scene, "a resumable remembers a deep history, across states and machines") {
    const auto inner = [&]() -> State {
        co_await brief(100ms);
        co_yield brief(300ms);
    };
    const auto outer = [&]() -> State { co_await inner(); };
    Resumable body{outer()};
    const auto play = [&]() -> State {
        co_await body;
        note("played");
    };
    Machine machine = spawn(play);
    run(1, 200ms);
    CHECK(notes() == "0: enter brief; 100: exit brief, enter brief");
    const auto play_out = [&] {
        run(1, 1s);
        CHECK(notes() == "1200: exit brief, played");
    };
    SECTION("a later state") {
        machine.go(hear("bell"));
        run(1, 800ms);
        machine.go(play);
        play_out();
    }
    SECTION("a younger machine") {
        machine = {};
        run(1, 800ms);
        machine = spawn(play);
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "destroying a resumable ends its child, and any wait on it") {
    auto body = std::make_unique<Resumable>(idle());
    Machine machine = spawn([&]() -> State {
        co_await *body;
        note("wait ended");
    });
    run(1, 100ms);
    CHECK(notes() == "0: enter idle");
    SECTION("while it runs") {
        body.reset();
        run(1, 100ms);
        CHECK(notes() == "100: exit idle, wait ended");
    }
    SECTION("while it is frozen") {
        machine.stop();
        CHECK(notes().empty());
        body.reset();
        CHECK(notes() == "100: exit idle");
    }
    SECTION("while the machine that waits is paused") {
        machine.pause();
        body.reset();
        run(1, 100ms);
        machine.resume();
        run(1, 100ms);
        CHECK(notes() == "100: exit idle; 200: wait ended");
    }
    SECTION("while the wait is under a pushed state") {
        machine.push(then(50ms, "popped"));
        body.reset();
        run(1, 100ms);
        CHECK(notes() == "100: exit idle; 150: popped, wait ended");
    }
}

TEST_CASE_METHOD(Scene, "a resumable's child can destroy the resumable") {
    std::unique_ptr<Resumable> body;
    const auto child = [&]() -> State {
        auto guard = scope("child");
        co_await 100ms;
        body.reset();
        note("still here");
        co_await 100ms;
        note("too late");
    };
    body = std::make_unique<Resumable>(child());
    const Machine machine = spawn([&]() -> State {
        co_await *body;
        note("wait ended");
    });
    run(2, 1s);
    CHECK(notes() == "0: enter child; 100: still here, exit child, wait ended");
}

TEST_CASE_METHOD(Scene, "a local resumable ends with its state, before the successor starts") {
    const Machine machine = spawn([&]() -> State {
        auto guard = scope("owner");
        Resumable unstarted{swim()};
        Resumable body{idle()};
        co_await race(body, on(100ms, walk()));
    });
    run(1, 1s);
    CHECK(notes() == "0: enter owner, enter idle; 100: exit idle, exit owner, enter walk");
}

TEST_CASE_METHOD(Scene, "a resumable's child that leaves with exit_to has ended") {
    const auto child = [&]() -> State { co_await on(100ms, exit_to(brief(100ms))); };
    Resumable body{child()};
    const auto parent = [&]() -> State { co_await body; };
    const Machine machine = spawn([&]() -> State {
        co_await parent();
        co_await body;
        note("at once");
    });
    run(1, 1s);
    CHECK(notes() == "100: enter brief; 200: exit brief, at once");
}

TEST_CASE_METHOD(Scene, "two waits on one resumable at a time are an error") {
    catch_faults();
    Resumable body{brief(100ms)};
    const auto play = [&]() -> State { co_await body; };
    const Machine first = spawn(play);
    const Machine second = spawn(play);
    CHECK(faults() == Mentioning{"lambda", "resumables_test.cpp:", "being awaited already",
                                 "End the other wait first"});
    run(1, 1s);
    CHECK(notes() == "0: enter brief, fault in lambda; 100: exit brief");
}

TEST_CASE_METHOD(Scene,
                 "a resumable ends its child even inside a frozen one whose machine has gone") {
    auto inner = std::make_unique<Resumable>(idle());
    const auto await = [&](Resumable& body, const char* what) -> State {
        co_await body;
        note(what);
    };
    Resumable outer{await(*inner, "inner ended")};
    Machine machine = spawn([&]() -> State {
        auto guard = on_exit([&] {
            if (scheduler.now() > 0s)
                inner.reset();
        });
        co_await outer;
    });
    CHECK(notes() == "0: enter idle");
    SECTION("after it has gone") {
        machine = {};
        run(1, 100ms);
        inner.reset();
        CHECK(notes() == "100: exit idle");
    }
    SECTION("as it goes") {
        run(1, 100ms);
        machine = {};
        CHECK(notes() == "100: exit idle");
    }
    machine = spawn(await, outer, +"outer ended");
    CHECK(notes() == "100: inner ended, outer ended");
}

TEST_CASE_METHOD(Scene, "destroying an awaited resumable does not cost other branches their turn") {
    auto body = std::make_unique<Resumable>(idle());
    const auto destroy = [&](auto wait) -> State {
        co_await std::move(wait);
        body.reset();
        co_await never();
    };
    const auto destroy_on_exit = [&]() -> State {
        auto guard = on_exit([&] { body.reset(); });
        co_await on(bell, walk());
    };
    const auto played_with = [&](auto destroyer) {
        const Machine machine = spawn([&]() -> State {
            co_await all(std::move(destroyer), hear("bell"), move("dt"), *body);
        });
        notes();
        bell.send();
        run(1, 100ms);
        return notes();
    };
    SECTION("at an event") {
        CHECK(played_with(destroy(bell.when([] { return true; }))) == "0: exit idle, bell, dt 0.1");
    }
    SECTION("from an exit action") {
        CHECK(played_with(destroy_on_exit()) == "0: exit idle, enter walk, bell, dt 0.1");
    }
    SECTION("at the update") {
        CHECK(played_with(destroy(next_update())) == "0: bell, exit idle, dt 0.1");
    }
    SECTION("from a callback") {
        CHECK(played_with(each_frame([&](float) { body.reset(); })) ==
              "0: bell, exit idle, dt 0.1");
    }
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
