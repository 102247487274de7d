#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/inspect.hpp>
#include <costate/rewind.hpp>
#include <costate/time_group.hpp>

#include <cmath>
#include <memory>
#include <optional>
#include <type_traits>

namespace {

struct Grouped : Scene {
    TimeGroup enemies{scheduler};
    TimeGroup bosses{scheduler, enemies};

    Machine spawn_in(TimeGroup& group, State state) {
        Machine machine{scheduler};
        group.add(machine);
        machine.go(std::move(state));
        return machine;
    }

    State hit_stop(TimeGroup& group, Duration length) {
        const Hold hold = group.hold();
        co_await length;
        note("thaw");
    }
};

} // namespace

TEST_CASE_METHOD(Grouped, "speeds multiply down the groups and with a machine's own") {
    STATIC_REQUIRE_FALSE(std::is_copy_constructible_v<TimeGroup>);
    Machine boss = spawn_in(bosses, then(100ms, "boss"));
    const Machine guard = spawn_in(enemies, then(100ms, "guard"));
    const Machine player = spawn(then(100ms, "player"));
    run(1, 20ms);
    enemies.set_speed(0.5);
    bosses.set_speed(0.5);
    boss.set_speed(0.8);
    run(1, 1s);
    CHECK(notes() == "100: player; 180: guard; 420: boss");
    CHECK(boss.speed() == 0.8);
    CHECK(bosses.speed() == 0.5);
    CHECK(inspect(boss).speed == 0.2);
}

TEST_CASE_METHOD(Grouped, "a group scales dt, until its member is removed or moved") {
    enemies.set_speed(0.5);
    bosses.set_speed(4);
    Machine machine = spawn_in(enemies, move("dt"));
    run(1, 100ms);
    bosses.remove(machine);
    run(1, 100ms);
    bosses.add(machine);
    run(1, 100ms);
    bosses.remove(machine);
    run(1, 100ms);
    CHECK(notes() == "0: dt 0.05; 100: dt 0.05; 200: dt 0.2; 300: dt 0.1");
}

TEST_CASE_METHOD(Grouped, "a group's pause stops all below it, and they go on in spawn order") {
    bool ready = false;
    const auto is_ready = [&] { return ready; };
    Machine first = spawn(then(until(is_ready), "first"));
    Machine second = spawn(then(until(is_ready), "second"));
    Machine third = spawn(then(until(is_ready), "third"));
    enemies.add(second);
    bosses.add(third);
    bosses.add(first);
    third.pause();
    enemies.pause();
    ready = true;
    bosses.resume();
    first.resume();
    run(1, 10ms);
    CHECK(bosses.paused());
    CHECK(first.paused());
    CHECK(notes().empty());
    enemies.resume();
    CHECK(notes() == "10: first, second");
    CHECK(third.paused());
}

TEST_CASE_METHOD(Grouped,
                 "a group's holds add up, and a menu's stops the member that holds it too") {
    const Machine guard = spawn_in(enemies, then(100ms, "guard"));
    const Machine stop = spawn_in(bosses, hit_stop(enemies, 80ms));
    std::optional<Hold> menu = enemies.hold();
    enemies.resume();
    run(1, 200ms);
    CHECK(enemies.paused());
    menu.reset();
    run(1, 200ms);
    CHECK(notes() == "280: thaw; 380: guard");
}

TEST_CASE_METHOD(Grouped, "two members that each take a hold do not wait for each other") {
    const Machine outer = spawn_in(enemies, [](Grouped& self) -> State {
        const Machine inner = self.spawn(self.hit_stop(self.enemies, 30ms));
        const Hold hold = self.enemies.hold();
        co_await 50ms;
        self.note("thaw");
    }(*this));
    run(1, 1s);
    CHECK(notes() == "30: thaw; 50: thaw");
}

TEST_CASE_METHOD(Grouped,
                 "what a member's code makes starts in its group; what hooks make does not") {
    enemies.set_speed(0.5);
    const auto summon = [&](const char* name) { spawn(then(100ms, name)).detach(); };
    catch_faults();
    bool is_summoning = false;
    const Watch watch = scheduler.observe([&](const Transition& transition) {
        if (transition.to == "lambda" && !std::exchange(is_summoning, true))
            summon("observer");
    });
    Machine made;
    Machine boss{scheduler};
    bosses.add(boss);
    boss.go([&]() -> State {
        const auto guard = on_exit([&] { summon("exit action"); });
        summon("state");
        made = Machine{scheduler};
        scheduler.defer([&] { summon("deferred"); });
        co_await race(next_frame(), over(0s, [&](float) { summon("callback"); }));
    });
    made.go(then(100ms, "made"));
    run(1, 1s);
    CHECK(notes() == "100: observer, deferred; 200: state, made, callback, exit action");
}

TEST_CASE_METHOD(Grouped, "a machine made in a held group starts as the hold ends") {
    const Machine boss = spawn_in(bosses, [](Grouped& self) -> State {
        const Hold hold = self.enemies.hold();
        self.spawn(self.brief(10ms)).detach();
        co_await 50ms;
    }(*this));
    run(1, 1s);
    CHECK(notes() == "50: enter brief; 60: exit brief");
}

TEST_CASE_METHOD(Grouped,
                 "destroying a group hands its members to its parent, and ends its holds") {
    enemies.set_speed(0.5);
    std::optional<TimeGroup> squad{std::in_place, scheduler, enemies};
    TimeGroup scouts{scheduler, *squad};
    squad->set_speed(0.1);
    const Machine member = spawn_in(*squad, then(100ms, "member"));
    const Machine scout = spawn_in(scouts, then(110ms, "scout"));
    const Hold hold = squad->hold();
    squad->pause();
    run(1, 100ms);
    squad.reset();
    run(1, 200ms);
    enemies = TimeGroup{scheduler};
    run(1, 100ms);
    CHECK(notes() == "300: member; 310: scout");
}

TEST_CASE_METHOD(Grouped, "a member that thaws may destroy its group and the other members") {
    std::optional<TimeGroup> squad{std::in_place, scheduler};
    bool ready = false;
    Machine second;
    const auto disband = [&]() -> State {
        co_await until([&] { return ready; });
        second = {};
        squad.reset();
        note("disbanded");
    };
    Machine first{scheduler};
    squad->add(first);
    first.go(disband);
    second = spawn_in(*squad, then(until([&] { return ready; }), "second"));
    squad->pause();
    ready = true;
    squad->resume();
    CHECK(notes() == "0: disbanded");
}

TEST_CASE("a group, its hold and its member outlive their scheduler") {
    auto scheduler = std::make_unique<Scheduler>();
    TimeGroup group{*scheduler};
    Machine machine = scheduler->spawn([]() -> State { co_await never(); });
    group.add(machine);
    const Hold hold = group.hold();
    scheduler.reset();
    group.add(machine);
    group.set_speed(2);
    CHECK(group.paused());
    CHECK_FALSE(machine.running());
}

TEST_CASE_METHOD(Grouped, "a misuse of a group is refused") {
    Scheduler other;
    Machine empty;
    Machine foreign{other};
    CHECK(error_of([&] { enemies.add(empty); }) ==
          Mentioning{"empty Machine", "Machine{scheduler}"});
    CHECK(error_of([&] { enemies.add(foreign); }) == Mentioning{"another scheduler"});
    CHECK(error_of([&] { const TimeGroup inner{other, enemies}; }) ==
          Mentioning{"parent of another scheduler"});
    CHECK(error_of([&] { enemies.set_speed(std::nan("")); }) == Mentioning{"NaN", "zero or more"});
    CHECK(enemies.speed() == 1);
    const TimeGroup moved = std::move(enemies);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK(error_of([&] { enemies.pause(); }) == Mentioning{"TimeGroup has been moved from"});
}

TEST_CASE("a group is rewound in the arena, and refused outside it") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& group = rewind.make<TimeGroup>(scheduler);
    auto& machine = rewind.make<Machine>(scheduler.spawn([]() -> State { co_await 100ms; }));
    group.add(machine);
    group.set_speed(0.5);
    const Snapshot slow = rewind.snapshot();
    group = TimeGroup{scheduler};
    rewind.restore(slow);
    scheduler.tick(199ms);
    CHECK(machine.running());
    scheduler.tick(1ms);
    CHECK_FALSE(machine.running());

    const auto refusal = [&] { return error_of([&] { rewind.restore(slow); }); };
    {
        const Hold hold = group.hold();
        CHECK(refusal() == Mentioning{"a Hold is kept outside"});
    }
    const TimeGroup outside{scheduler};
    CHECK(refusal() == Mentioning{"a TimeGroup is kept outside"});
}

TEST_CASE_METHOD(Scene, "a Machine made from its scheduler is ready for go") {
    Machine machine{scheduler};
    Machine named{scheduler, "boss"};
    CHECK_FALSE(machine.running());
    CHECK(machine.name().empty());
    CHECK(named.id() == machine.id() + 1);
    named.go(idle());
    machine.go([&]() -> State {
        machine.push(brief(10ms));
        co_await 0s;
        note("back");
    });
    run(1, 10ms);
    CHECK(notes() == "0: enter idle, enter brief; 10: exit brief, back");
    CHECK(machine.name() == "lambda");
    CHECK(named.name() == "boss");
}
