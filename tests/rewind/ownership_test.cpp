// Each public type and wait that holds a share of a scheduler or of the heap is safe across a
// restore, or is refused by name.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>
#include <costate/testing.hpp>

#include <optional>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

enum class Button { fire };

State asleep() {
    co_await never();
}

Task<> a_second() {
    co_await 1s;
}

State brief() {
    co_await 1s;
}

std::vector<Task<>> two_tasks() {
    std::vector<Task<>> tasks;
    tasks.push_back(a_second());
    tasks.push_back(a_second());
    return tasks;
}

template <class Wait>
State note_end(Wait wait, Scheduler& scheduler, std::vector<Duration>& ends) {
    co_await std::move(wait);
    ends.push_back(scheduler.now());
}

State watching(Scheduler& scheduler) {
    const Watch watch = scheduler.observe([](const Transition&) {});
    co_await 1s;
}

struct Rewound {
    std::vector<Duration> ends;
    Scheduler other;
    Scheduler scheduler;
    Rewind rewind{scheduler};

    void check_changed(const Snapshot& snapshot, const std::string& name) {
        CHECK_THROWS_WITH(rewind.restore(snapshot),
                          "costate: restore was refused: " + name +
                              " in the arena has been made, moved or destroyed since the snapshot, "
                              "and what it owns is not rewound. Keep it outside the arena");
    }

    void check_refused(const Snapshot& snapshot, const std::string& reason) {
        CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("snapshot was refused: " + reason));
        CHECK_THROWS_WITH(rewind.restore(snapshot),
                          ContainsSubstring("restore was refused: " + reason));
    }

    /// `fill` puts a `T` in the `std::optional` that it is given.
    template <class T, class Fill>
    void check_safe_while_unchanged(const std::string& name, Fill fill) {
        CAPTURE(name);
        auto& place = rewind.make<std::optional<T>>();
        auto& second_place = rewind.make<std::optional<T>>();
        const Snapshot without = rewind.snapshot();
        fill(place);
        check_changed(without, name);

        Snapshot with = rewind.snapshot();
        scheduler.tick(1s);
        rewind.restore(with);
        CHECK(scheduler.now() == 0s);

        if constexpr (std::is_move_constructible_v<T>) {
            second_place.emplace(std::move(*place));
            check_changed(with, name);
            rewind.snapshot(with);
        }
        place.reset();
        second_place.reset();
        check_changed(with, name);
        CHECK_NOTHROW(rewind.restore(without));
    }

    template <class T, class... Args>
    void check_never_safe(const std::string& name, Args&... args) {
        auto& place = rewind.make<std::optional<T>>();
        const Snapshot without = rewind.snapshot();
        place.emplace(args...);
        check_refused(without, name + " stands in the arena, but owns memory on the heap");
        place.reset();
        CHECK_NOTHROW(rewind.restore(without));
    }

    /// The wait that `make` gives ends a second after `begin`.
    template <class Make, class Begin>
    void check_wait(Make make, Begin begin, const std::string& refusal = "a wait is kept outside") {
        using Wait = decltype(make());
        auto& inside = rewind.make<std::optional<Wait>>();
        const Snapshot without = rewind.snapshot();
        std::optional<Wait> outside;
        scheduler.defer([&] { outside.emplace(make()); });
        check_refused(without, refusal);

        inside.emplace(std::move(*outside));
        outside.reset();
        const Snapshot with = rewind.snapshot();
        for (int round = 0; round < 2; ++round) {
            scheduler.spawn(note_end<Wait>, std::move(*inside), scheduler, ends).detach();
            inside.reset();
            scheduler.tick(1s);
            begin();
            scheduler.tick(1s);
            rewind.restore(with);
        }
        CHECK(ends == std::vector<Duration>{1s, 1s});
        CHECK_NOTHROW(rewind.restore(without));
    }
};

} // namespace

TEST_CASE_METHOD(Rewound, "what points out of the arena is safe until it comes, moves or goes") {
    check_safe_while_unchanged<Watch>(
        "a Watch", [&](auto& place) { place = scheduler.observe([](const Transition&) {}); });
    check_safe_while_unchanged<Scheduler>("another Scheduler",
                                          [](auto& place) { place.emplace(); });
    check_safe_while_unchanged<Rewind>("another Rewind",
                                       [&](auto& place) { place.emplace(other); });

    const std::string part = "a Machine, Signal or other part of another scheduler";
    check_safe_while_unchanged<Machine>(part, [&](auto& place) { place = other.spawn(asleep); });
    check_safe_while_unchanged<Signal<>>(part, [&](auto& place) { place.emplace(other); });
    check_safe_while_unchanged<Input<Button>>(part, [&](auto& place) { place.emplace(other); });
}

TEST_CASE_METHOD(Rewound, "a Watch that ends with its state is not brought back") {
    scheduler.spawn(watching, scheduler).detach();
    rewind.make<Signal<>>(other);
    const Snapshot before = rewind.snapshot();
    scheduler.tick(2s);
    check_changed(before, "a Watch");
    CHECK(scheduler.now() == 2s);
}

TEST_CASE_METHOD(Rewound, "a Watch that comes and goes between snapshot and restore is no matter") {
    const Snapshot before = rewind.snapshot();
    scheduler.spawn(watching, scheduler).detach();
    scheduler.tick(2s);
    rewind.restore(before);
    CHECK(scheduler.now() == 0s);
}

TEST_CASE_METHOD(Rewound, "what has containers on the heap may not stand in the arena") {
    check_never_safe<Trace>("a Trace", scheduler);
    check_never_safe<testkit::Simulation>("a Simulation", scheduler);
    check_never_safe<Snapshot>("a Snapshot");
}

TEST_CASE_METHOD(Rewound, "a wait with a share is refused outside the arena, and safe inside") {
    SECTION("of a signal") {
        auto& hit = rewind.make<Signal<int>>(scheduler);
        check_wait([&] { return hit.when([](int damage) { return damage > 1; }); },
                   [&] { hit.send(2); });
    }
    SECTION("of an input") {
        auto& input = rewind.make<Input<Button>>(scheduler);
        check_wait([&] { return input.pressed(Button::fire); }, [&] { input.press(Button::fire); });
    }
    SECTION("of a machine") {
        auto& machine = rewind.make<Machine>(scheduler.spawn(asleep));
        check_wait([&] { return machine.finished(); }, [&] { machine.stop(); });
    }
    SECTION("of a Resumable") {
        auto& child = rewind.make<std::optional<Resumable>>();
        scheduler.defer([&] { child.emplace(brief()); });
        check_wait([&] { return race(*child, 5s); }, [] {});
    }
    SECTION("of a vector's branches, in an all") {
        check_wait([] { return all(two_tasks()); }, [] {});
    }
    SECTION("of a vector's branches, in a race") {
        check_wait([] { return race(two_tasks()); }, [] {});
    }
}

TEST_CASE_METHOD(Rewound, "an unstarted state of another scheduler may not stand in the arena") {
    auto& kept = rewind.make<State>();
    const Snapshot before = rewind.snapshot();
    other.defer([&] { kept = brief(); });
    CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("'brief'") &&
                                             ContainsSubstring("was made outside the arena"));
    CHECK_THROWS_WITH(rewind.restore(before), ContainsSubstring("was made outside the arena"));

    Machine machine;
    if (GENERATE(false, true))
        machine = other.spawn(std::move(kept));
    else
        kept = {};
    CHECK_NOTHROW(rewind.restore(before));
}

TEST_CASE("a Rewind stops detached machines before their world goes") {
    using Log = std::vector<std::string>;
    struct World {
        Log& log;
        Machine owned{};
        ~World() { log.emplace_back("world"); }
    };
    struct States {
        static State bullet(Scheduler& scheduler, World& world, const char* name,
                            const char* fragment) {
            const auto guard = on_exit([&] {
                world.log.emplace_back(name);
                if (fragment)
                    scheduler.spawn(bullet(scheduler, world, fragment, nullptr)).detach();
            });
            co_await never();
        }
    };

    Log log;
    Scheduler scheduler;
    {
        Rewind rewind{scheduler};
        World& world = rewind.make<World>(log);
        scheduler.spawn(States::bullet, scheduler, world, +"older", nullptr).detach();
        scheduler.spawn(States::bullet, scheduler, world, +"newer", +"fragment").detach();
        world.owned = scheduler.spawn(States::bullet, scheduler, world, +"owned", +"late");
    }
    CHECK(log == Log{"newer", "fragment", "older", "world", "owned", "late"});
    CHECK(inspect(scheduler).empty());

    scheduler.spawn(asleep).detach();
    CHECK(inspect(scheduler).size() == 1);
}

TEST_CASE_METHOD(Rewound, "peak_memory does not fall after a restore") {
    const Snapshot before = rewind.snapshot();
    for (int count = 0; count < 1'000; ++count)
        scheduler.spawn(asleep).detach();
    const std::size_t peak = scheduler.peak_memory();
    rewind.restore(before);
    CHECK(scheduler.peak_memory() == peak);
    CHECK(rewind.snapshot().size() == before.size());
}
