#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>

#include <array>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define WITH_ASAN
#endif
#endif

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

using Log = std::vector<int>;

State count_up(Log& log, int from) {
    const auto guard = on_exit([&] { log.push_back(-1); });
    for (int count = from;; ++count) {
        co_await 1s;
        log.push_back(count);
    }
}

State idle() {
    co_await never();
}

State pause_for(Duration time) {
    co_await time;
}

struct World {
    World(Scheduler& scheduler, std::pmr::memory_resource* arena) : hit(scheduler), crowd(arena) {}

    Signal<int> hit;
    State next;
    std::pmr::list<Machine> crowd;
    Machine machine;
};

struct Game {
    Log log;
    Scheduler scheduler;
    Rewind rewind{scheduler};
    World& world = rewind.make<World>(scheduler, rewind.resource());

    /// What is logged in the next `time`.
    Log play(Duration time) {
        log.clear();
        scheduler.tick(time);
        return log;
    }
};

} // namespace

TEST_CASE_METHOD(Game, "snapshots restore locals and timers, in any order, and run no user code") {
    world.machine = scheduler.spawn(count_up, log, 10);
    play(1500ms);
    const Snapshot early = rewind.snapshot();
    play(2s);
    const Snapshot late = rewind.snapshot();
    CHECK(late.time() == 3500ms);
    CHECK(early.size() < 10'000);

    for (int round = 0; round < 2; ++round) {
        log.clear();
        rewind.restore(early);
        CHECK(log.empty());
        CHECK(scheduler.now() == 1500ms);
        CHECK(play(499ms).empty());
        CHECK(play(1ms) == Log{11});
        rewind.restore(late);
        CHECK(play(500ms) == Log{13});
    }
}

TEST_CASE_METHOD(Game, "a restore undoes growth, spawning and destruction, and can redo them") {
    world.machine = scheduler.spawn(count_up, log, 0);
    const Snapshot small = rewind.snapshot();
    world.machine = {};
    for (int i = 0; i < 3000; ++i)
        world.crowd.push_back(scheduler.spawn(count_up, log, i * 1));
    const Snapshot large = rewind.snapshot();
    const Log expected = play(1s);
    REQUIRE(expected.size() == 3000);
    const std::size_t grown = scheduler.peak_memory();

    rewind.restore(small);
    CHECK(world.crowd.empty());
    CHECK(play(1s) == Log{0});
    rewind.make<std::array<char, 400'000>>().fill('x');

    rewind.restore(large);
    CHECK(!world.machine.running());
    CHECK(play(1s) == expected);
    CHECK(scheduler.peak_memory() == grown);
}

TEST_CASE_METHOD(Game, "queued events come back") {
    world.machine = scheduler.spawn([this]() -> State {
        for (;;) {
            const int damage = co_await world.hit;
            log.push_back(damage);
        }
    });
    world.hit.send(1);
    world.hit.send(2);
    const Snapshot snapshot = rewind.snapshot();
    CHECK(play(0s) == Log{1, 2});
    world.hit.send(3);
    rewind.restore(snapshot);
    CHECK(play(0s) == Log{1, 2});
}

TEST_CASE_METHOD(Game, "frozen, pushed, paused and held machines come back as they were") {
    world.machine = scheduler.spawn([this]() -> State {
        Resumable body{count_up(log, 0)};
        const Stopwatch watch = co_await stopwatch();
        co_await race(body, 400ms);
        co_await race(on(1h, idle()), 1s);
        log.push_back(static_cast<int>(watch.elapsed() / 1ms));
        co_await body;
    });
    play(1s);
    world.machine.push(pause_for, 1s);
    world.machine.pause();
    Hold& hold = rewind.make<Hold>(world.machine.hold());
    const Snapshot snapshot = rewind.snapshot();
    const std::string tree = to_string(scheduler);

    for (int round = 0; round < 2; ++round) {
        world.machine.resume();
        CHECK(play(1h).empty());
        hold = {};
        CHECK(play(1999ms) == Log{2400});
        CHECK(play(1ms) == Log{0});
        rewind.restore(snapshot);
        CHECK(to_string(scheduler) == tree);
    }
}

TEST_CASE_METHOD(Game, "observers and the error handler are not rewound") {
    world.machine = scheduler.spawn([]() -> State {
        co_await 1s;
        throw 1;
    });
    const Snapshot snapshot = rewind.snapshot();
    const Trace trace{scheduler};
    int faults = 0;
    scheduler.on_error([&](const Fault&) { ++faults; });
    play(1s);
    rewind.restore(snapshot);
    CHECK(trace.transitions().size() == 1);
    play(1s);
    CHECK(trace.transitions().size() == 2);
    CHECK(faults == 2);
}

TEST_CASE("what make made goes with the Rewind, newest first, and a snapshot may outlive both") {
    struct Noisy {
        Log& log;
        int number;
        ~Noisy() { log.push_back(number); }
    };
    Log log;
    Snapshot snapshot;
    {
        std::optional<Scheduler> scheduler{std::in_place};
        Rewind rewind{*scheduler};
        rewind.make<Noisy>(log, 1);
        rewind.make<Noisy>(log, 2);
        rewind.snapshot(snapshot);
        scheduler.reset();
        CHECK_THROWS_WITH(rewind.restore(snapshot), ContainsSubstring("has been destroyed"));
    }
    CHECK(log == Log{2, 1});
    Game other;
    CHECK_THROWS_WITH(other.rewind.restore(snapshot), ContainsSubstring("of another scheduler"));
}

TEST_CASE_METHOD(Game, "what a restore would corrupt is refused by name, and nothing changes") {
    world.machine = scheduler.spawn(count_up, log, 0);
    Snapshot snapshot = rewind.snapshot();
    play(1s);
    const auto check_refused = [&](const std::string& reason) {
        CHECK_THROWS_WITH(rewind.snapshot(snapshot),
                          ContainsSubstring("snapshot was refused: " + reason));
        CHECK_THROWS_WITH(rewind.restore(snapshot),
                          ContainsSubstring("restore was refused: " + reason));
    };

    SECTION("a frame made elsewhere") {
        world.crowd.push_back(scheduler.spawn(idle()));
        check_refused("'idle' (");
        CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("was made outside the arena"));
        world.crowd.clear();
    }
    SECTION("a state that was made elsewhere and is only kept in the world") {
        State made = idle();
        CHECK_NOTHROW(rewind.snapshot());
        world.next = std::move(made);
        check_refused("'idle' (");
        world.next = {};
    }
    SECTION("a Resumable that was made elsewhere") {
        auto& body = rewind.make<std::optional<Resumable>>();
        body.emplace(idle());
        check_refused("a Resumable or a wait was made outside the arena");
        body.reset();
    }
    SECTION("a frame that is lent out") {
        State kept;
        scheduler.defer([&] { kept = idle(); });
        check_refused("'idle' (");
        Scheduler other;
        const Machine borrower = other.spawn(std::move(kept));
        CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("is lent out"));
    }
    SECTION("a Machine") {
        const Machine outside = scheduler.spawn("stray", idle);
        check_refused("the Machine 'stray' is kept outside the arena");
    }
    SECTION("a Signal") {
        const Signal<> outside{scheduler};
        check_refused("a Signal is kept outside");
    }
    SECTION("an Input") {
        const Input<std::byte> outside{scheduler};
        check_refused("an Input is kept outside");
    }
    SECTION("a Hold") {
        const Hold outside = world.machine.hold();
        check_refused("a Hold is kept outside");
    }
    SECTION("a Stopwatch") {
        Stopwatch outside;
        scheduler.spawn([&]() -> State { outside = co_await stopwatch(); }).detach();
        check_refused("a Stopwatch is kept outside");
    }
    SECTION("a call from a state") {
        const Machine machine = scheduler.spawn([&]() -> State {
            check_refused("it was called from a state's code");
            co_return;
        });
    }
    SECTION("an empty snapshot, or a second Rewind") {
        CHECK_THROWS_WITH(rewind.restore(Snapshot{}), ContainsSubstring("the Snapshot is empty"));
        CHECK_THROWS_WITH(Rewind{scheduler}, ContainsSubstring("has a Rewind already"));
    }

    CHECK(scheduler.now() == 1s);
    rewind.restore(snapshot);
    CHECK(play(1s) == Log{0});
}

TEST_CASE_METHOD(Game, "a state that is made in the arena and kept there can be started twice") {
    scheduler.defer([this] { world.next = count_up(log, 7); });
    const Snapshot snapshot = rewind.snapshot();
    for (int round = 0; round < 2; ++round) {
        world.machine = scheduler.spawn(std::move(world.next));
        CHECK(play(1s) == Log{7});
        rewind.restore(snapshot);
    }
}

#ifdef WITH_ASAN
TEST_CASE_METHOD(Game, "free blocks are poisoned after a restore, and live ones are not") {
    std::pmr::memory_resource& arena = *rewind.resource();
    void* live = arena.allocate(1000);
    void* freed = arena.allocate(1000);
    arena.deallocate(freed, 1000);
    const Snapshot snapshot = rewind.snapshot();
    CHECK(__asan_address_is_poisoned(freed));
    CHECK(arena.allocate(1000) == freed);
    void* later = arena.allocate(1000);
    arena.deallocate(live, 1000);

    rewind.restore(snapshot);
    CHECK(__asan_address_is_poisoned(freed));
    CHECK(__asan_address_is_poisoned(later));
    CHECK(__asan_region_is_poisoned(live, 1000) == nullptr);
    arena.deallocate(live, 1000);
}
#endif

namespace {

enum class Action { walk, strike };
using Buttons = unsigned;

struct Fighter {
    explicit Fighter(Scheduler& scheduler) : input(scheduler), hit(scheduler) {}

    Input<Action> input;
    Signal<int> hit;
    std::uint64_t history = 0;
    float x = 0;
    Machine machine;
};

State ready(Fighter& self, Fighter& other);

State strike(Fighter& self, Fighter& other) {
    co_await 120ms;
    other.hit.send(static_cast<int>(self.x));
    co_await race(200ms, self.input.mute());
    co_yield ready(self, other);
}

State ready(Fighter& self, Fighter& other) {
    co_await race(each_frame([&](float dt) { self.x += self.input.value(Action::walk) * dt; }),
                  on(self.input.pressed(Action::strike, 100ms), strike, self, other));
}

State fight(Fighter& self, Fighter& other) {
    Resumable body{ready(self, other)};
    for (;;) {
        const auto blow = co_await race(self.hit, body);
        self.history = self.history * 31 + static_cast<std::uint64_t>(std::get<0>(blow));
        co_await 250ms;
    }
}

/// One player's copy of the match.
struct Match {
    Match() {
        left.machine = scheduler.spawn(fight, left, right);
        right.machine = scheduler.spawn(fight, right, left);
    }

    void step(std::array<Buttons, 2> buttons) {
        for (const Action action : {Action::walk, Action::strike}) {
            left.input.set(action, buttons[0] >> static_cast<int>(action) & 1U ? 1.0F : 0.0F);
            right.input.set(action, buttons[1] >> static_cast<int>(action) & 1U ? 1.0F : 0.0F);
        }
        scheduler.tick(std::chrono::duration<double>{1.0 / 60});
    }

    [[nodiscard]] std::string state() const {
        return fmt::format("{} {} {} {} {}", left.x, left.history, right.x, right.history,
                           scheduler);
    }

    Scheduler scheduler;
    Rewind rewind{scheduler};
    Fighter& left = rewind.make<Fighter>(scheduler);
    Fighter& right = rewind.make<Fighter>(scheduler);
};

} // namespace

TEST_CASE("two players whose inputs arrive late end where a match with no delay does") {
    constexpr std::size_t ticks = 10'000;
    std::uint32_t seed = 1;
    const auto random = [&seed](std::uint32_t bound) {
        seed = seed * 1664525 + 1013904223;
        return (seed >> 16) % bound;
    };
    std::vector<std::array<Buttons, 2>> truth(ticks);
    Match reference;
    for (std::size_t tick = 0; tick < ticks; ++tick) {
        for (const std::size_t player : {0U, 1U})
            truth[tick][player] = tick > 0 && random(16) > 0 ? truth[tick - 1][player] : random(4);
        reference.step(truth[tick]);
    }
    REQUIRE(reference.left.history != 0);

    for (const std::size_t remote : {0U, 1U}) {
        Match match;
        std::array<Snapshot, 16> before;
        std::vector<Buttons> guessed(ticks);
        std::size_t known = 0;
        int rollbacks = 0;
        const auto play = [&](std::size_t tick) {
            std::array<Buttons, 2> buttons = truth[tick];
            if (tick >= known)
                buttons[remote] = known > 0 ? truth[known - 1][remote] : 0;
            guessed[tick] = buttons[remote];
            match.rewind.snapshot(before[tick % before.size()]);
            match.step(buttons);
        };

        for (std::size_t now = 0; now <= ticks; ++now) {
            const std::size_t delay = now == ticks ? 1 : 1 + random(8);
            std::size_t wrong = known;
            known = std::max(known, now + 1 - std::min(delay, now + 1));
            while (wrong < known && guessed[wrong] == truth[wrong][remote])
                ++wrong;
            if (wrong < known) {
                match.rewind.restore(before[wrong % before.size()]);
                ++rollbacks;
                for (; wrong < now; ++wrong)
                    play(wrong);
            }
            if (now < ticks)
                play(now);
        }
        CHECK(rollbacks > 300);
        CHECK(match.state() == reference.state());
    }
}
