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

constexpr const char* foreign = "a Machine, Signal, wait or other part of another scheduler";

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

    void check_refused(const Snapshot& snapshot, const std::string& reason) {
        CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("snapshot was refused: " + reason));
        CHECK_THROWS_WITH(rewind.restore(snapshot),
                          ContainsSubstring("restore was refused: " + reason));
    }

    /// `fill` puts a `T` in the `std::optional` that it is given.
    template <class T, class Fill>
    void check_refused_in_arena(const std::string& reason, Fill fill) {
        CAPTURE(reason);
        auto& place = rewind.make<std::optional<T>>();
        const Snapshot without = rewind.snapshot();
        fill(place);
        check_refused(without, reason);

        std::optional<T> outside;
        if constexpr (std::is_move_constructible_v<T>)
            outside.emplace(std::move(*place));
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

TEST_CASE_METHOD(Rewound, "what belongs to another scheduler is refused in the arena") {
    check_refused_in_arena<Scheduler>("another Scheduler is in the arena",
                                      [](auto& place) { place.emplace(); });
    check_refused_in_arena<Rewind>("another Rewind is in the arena",
                                   [&](auto& place) { place.emplace(other, Rewind::unchecked); });

    check_refused_in_arena<Machine>(foreign, [&](auto& place) { place = other.spawn(asleep); });
    check_refused_in_arena<Signal<>>(foreign, [&](auto& place) { place.emplace(other); });
    check_refused_in_arena<Input<Button>>(foreign, [&](auto& place) { place.emplace(other); });
}

TEST_CASE("what another scheduler made before there was a Rewind is refused in the arena too") {
    Scheduler other;
    Signal<int> hit{other};
    Input<Button> input{other};
    State state;
    other.defer([&] { state = brief(); });
    const auto is_hard = [](int damage) { return damage > 1; };

    Rewound game;
    game.check_refused_in_arena<State>("'brief' (", [&](auto& place) { place = std::move(state); });
    game.check_refused_in_arena<decltype(hit.when(is_hard))>(
        foreign, [&](auto& place) { place.emplace(hit.when(is_hard)); });
    game.check_refused_in_arena<decltype(input.pressed(Button::fire))>(
        foreign, [&](auto& place) { place.emplace(input.pressed(Button::fire)); });
}

TEST_CASE_METHOD(Rewound, "a mere reference into another scheduler's arena passes") {
    Rewind other_rewind{other};
    rewind.make<const Signal<>*>(&other_rewind.make<Signal<>>(other));
    CHECK_NOTHROW(rewind.restore(rewind.snapshot()));
}

TEST_CASE_METHOD(Rewound, "a wait on a vector that the game loop made is refused in the arena") {
    check_refused_in_arena<decltype(all(two_tasks()))>(
        "a Resumable or a wait was made outside",
        [](auto& place) { place.emplace(all(two_tasks())); });
}

TEST_CASE_METHOD(Rewound, "a Watch is refused for as long as a state has it") {
    const Snapshot before = rewind.snapshot();
    scheduler.spawn(watching, scheduler).detach();
    check_refused(before,
                  "a Watch, or a Trace or Simulation that has one, is in the arena, but what "
                  "it owns on the heap is not rewound. Keep it outside the arena");
    scheduler.tick(2s);
    rewind.restore(before);
    CHECK(scheduler.now() == 0s);
}

TEST_CASE_METHOD(Rewound, "the library's objects that own heap memory are refused in the arena") {
    check_refused_in_arena<Watch>(
        "a Watch", [&](auto& place) { place = scheduler.observe([](const Transition&) {}); });
    check_refused_in_arena<Trace>("a Watch, or a Trace",
                                  [&](auto& place) { place.emplace(scheduler); });
    check_refused_in_arena<testkit::Simulation>("a Watch, or a Trace or Simulation",
                                                [&](auto& place) { place.emplace(scheduler); });
    check_refused_in_arena<Snapshot>("an object of the type std::optional<costate::Snapshot>",
                                     [&](auto& place) { place = rewind.snapshot(); });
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
