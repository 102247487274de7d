// Properties of random programs.

#include "heap.hpp"
#include "seeds.hpp"
#include "world.hpp"

#include "schedule/scheduler_data.hpp"
#include "support/catch.hpp"

#include <costate/rewind.hpp>

#include <limits>
#include <memory>
#include <utility>
#include <vector>

using namespace costate;
using namespace random_programs;
using namespace std::chrono_literals;

namespace {

constexpr int rounds = 24;
constexpr std::size_t without_end = std::numeric_limits<std::size_t>::max();

/// Requires that `run(seed, outside)` breaks no rule and leaks nothing.
template <class Run>
void check_program(std::uint64_t seed, Run run) {
    const std::size_t blocks = heap::live_blocks();
    const char* broken = nullptr;
    {
        Outside outside;
        run(seed, outside);
        outside.scheduler.reset();
        broken = outside.verdict.broken;
    }
    const std::size_t leaked = heap::live_blocks() - blocks;
    if (broken)
        FAIL("seed " << seed << " breaks the rule that " << broken);
    REQUIRE(leaked == 0);
}

template <class Run>
void check_programs(Run run, std::uint64_t stride = 1) {
    for (const std::uint64_t seed : seeds(stride)) {
        CAPTURE(seed);
        check_program(seed, run);
    }
}

/// Drives a world from outside, as a game loop does.
class Game {
public:
    Game(Outside& outside, World& world, bool handles_faults = true)
        : outside_(outside), world_(world),
          counter_(outside.scheduler->observe([&world](const auto& each) { world.observe(each); })),
          meddler_(outside.scheduler->observe([&world](const Transition& transition) {
              if (transition.machine != "extra")
                  world.maybe_meddle();
          })) {
        if (!handles_faults)
            return;
        outside.scheduler->on_error([&world](const Fault& fault) {
            surviving(world, [&] { std::rethrow_exception(fault.error); });
            world.maybe_meddle();
        });
    }

    /// A few calls from outside, then ticks of `length` in all.
    void play(Duration length, Random* splitter = nullptr) {
        if (world_.ledger.alive() == 0 || world_.random.one_in(3))
            surviving(world_, [&] { world_.spawn(); });
        for (int calls = world_.random.below(4); calls > 0; --calls)
            world_.meddle();
        while (splitter && !splitter->one_in(4)) {
            const Duration part = std::min<Duration>(splitter->milliseconds(12), length);
            tick(part);
            length -= part;
        }
        tick(length);
        if (!world_.rules.splittable && world_.random.one_in(3))
            flush();
        // Looking takes memory, and running out of it there says nothing of the program.
        surviving(world_, [&] { world_.check_at_rest(); });
    }

    void play_round(std::uint64_t seed) {
        Random random{seed};
        const Duration length = random.milliseconds(random.one_in(8) ? 200 : 20);
        // Some ticks end just short of a deadline, inside its slack or not.
        play(length + Duration{random.one_in(3) ? 998'500 + random.below(1'500) : 0});
    }

    void play_rounds(std::uint64_t seed, int count = rounds) {
        Random random{~seed};
        for (int round = 0; round < count; ++round)
            play_round(random.next());
    }

private:
    template <class Call>
    static void surviving(World& world, Call call) {
        try {
            call();
        } catch (...) {
            world.note_exception();
        }
    }

    void tick(Duration length) {
        if (!outside_.scheduler)
            return;
        const Duration end = outside_.scheduler->now() + length;
        ++world_.ticks;
        outside_.ticking = true;
        surviving(world_, [&] { outside_.scheduler->tick(length); });
        outside_.ticking = false;
        world_.expect(outside_.scheduler->now() == end, "a tick completes, whatever fails in it");
    }

    void flush() {
        world_.meddle();
        if (!outside_.scheduler)
            return;
        const Duration now = outside_.scheduler->now();
        outside_.ticking = true;
        surviving(world_, [&] { outside_.scheduler->flush(); });
        outside_.ticking = false;
        world_.expect(outside_.scheduler->now() == now, "a flush takes no time");
    }

    Outside& outside_;
    World& world_;
    Watch counter_;
    Watch meddler_;
};

/// Runs a whole program, and returns its digest.
std::uint64_t run_program(std::uint64_t seed, Outside& outside, Scheduler::Limits limits = {}) {
    outside.scheduler = std::make_unique<Scheduler>(limits);
    World world{outside,
                seed,
                {.may_destroy_scheduler = seed % 4 == 0, .favours_resumables = seed % 3 == 0}};
    Game game{outside, world, seed % 32 != 0};
    game.play_rounds(seed);
    world.close();
    return world.digest();
}

State answer(Signal<int>& question, int& answered) {
    const int value = co_await question;
    co_await 5ms;
    answered = value;
}

bool is_usable(Scheduler& scheduler, int& ticks) {
    Signal<int> question{scheduler};
    int answered = 0;
    const Machine machine = scheduler.spawn(answer, question, answered);
    question.send(42);
    ++ticks;
    scheduler.tick(4ms);
    const bool waited = answered == 0;
    ++ticks;
    scheduler.tick(1ms);
    return waited && answered == 42;
}

/// No allocation on the heap is as large, but for an arena's pages.
constexpr std::size_t large = detail::page_size;

/// Has each of the arena's allocations make a large one on the heap, so that a shortage can fail
/// it.
void expose_to_shortage(Scheduler& scheduler) {
    detail::Access::target(scheduler)->before_each_allocation(
        [] { operator delete(operator new(large)); });
}

/// Runs a short program, and returns how many allocations failed.
std::size_t run_short_of_memory(std::uint64_t seed, Outside& outside, bool in_arena_too,
                                const heap::Shortage& shortage) {
    outside.scheduler = std::make_unique<Scheduler>();
    World world{outside, seed, {.fuel = 40}};
    Game game{outside, world};
    const Rewind tracks_owners{*outside.scheduler, Rewind::unchecked};
    if (in_arena_too)
        expose_to_shortage(*outside.scheduler);
    heap::impose(shortage);
    game.play_rounds(seed, 8);
    const std::size_t failures = heap::relieve();

    world.drain_fuel();
    world.expect(is_usable(*outside.scheduler, world.ticks),
                 "a scheduler is usable once there is memory");
    // Everything must also be able to end with no memory at all.
    heap::impose({.refused = without_end});
    world.close();
    heap::relieve();
    return failures;
}

} // namespace

TEST_CASE("a random program keeps the rules, and runs the same at any address") {
    check_programs([](std::uint64_t seed, Outside& outside) {
        const std::uint64_t digest = run_program(seed, outside);
        const Scheduler in_the_way;
        outside.verdict.expect(run_program(seed, outside) == digest, "a run can be repeated");
    });
}

TEST_CASE("a random program keeps the rules under limits that it often passes") {
    check_programs([](std::uint64_t seed, Outside& outside) {
        const auto n = static_cast<std::size_t>(seed);
        run_program(seed, outside,
                    {.instant_steps = 2 + n % 11, .depth = 2 + n % 7, .events = 1 + n % 5});
    });
}

TEST_CASE("splitting ticks changes nothing for machines that wait on durations and signals") {
    check_programs([](std::uint64_t seed, Outside& outside) {
        const auto run = [&](Random* splitter) {
            outside.scheduler = std::make_unique<Scheduler>();
            World world{outside, seed, {.splittable = true}};
            Game game{outside, world};
            Random lengths{~seed};
            for (int round = 0; round < rounds; ++round)
                game.play(lengths.milliseconds(60), splitter);
            world.close();
            return world.digest();
        };
        Random splitter{seed + 1};
        const std::uint64_t whole = run(nullptr);
        outside.verdict.expect(run(&splitter) == whole, "a split tick does what a whole one does");
    });
}

TEST_CASE("a restore repeats the run, from any snapshot and in any order") {
    check_programs([](std::uint64_t seed, Outside& outside) {
        outside.scheduler = std::make_unique<Scheduler>();
        Rewind rewind{*outside.scheduler, Rewind::unchecked};
        auto& world = rewind.make<World>(outside, seed, Rules{.rewindable = true});
        Game game{outside, world};

        std::vector<Snapshot> before;
        std::vector<std::uint64_t> after;
        for (std::size_t round = 0; round < rounds; ++round) {
            before.push_back(rewind.snapshot());
            game.play_round(seed * rounds + round);
            after.push_back(world.digest());
        }
        Random random{~seed};
        for (int replays = 0; replays < 4; ++replays) {
            const auto first = static_cast<std::size_t>(random.below(rounds - 6));
            rewind.restore(before[first]);
            for (std::size_t round = first; round < first + 6; ++round) {
                game.play_round(seed * rounds + round);
                world.expect(world.digest() == after[round], "a restore repeats the run");
            }
            // A future that the snapshots never saw.
            game.play_round(random.next());
        }
        world.close();
    });
}

TEST_CASE("a program survives the failure of each of its allocations on the heap") {
    std::size_t points = 0;
    check_programs(
        [&](std::uint64_t seed, Outside& outside) {
            const std::size_t refused = seed % 2 == 0 ? without_end : 1;
            for (std::size_t granted = 0;
                 run_short_of_memory(seed, outside, false, {0, granted, refused}) > 0; ++granted)
                ++points;
        },
        51);
    CHECK(points > 0);
}

TEST_CASE("a program survives its arena running out at each allocation") {
    std::size_t points = 0;
    check_programs(
        [&](std::uint64_t seed, Outside& outside) {
            const std::size_t refused = seed % 2 == 0 ? without_end : 1;
            for (std::size_t granted = 0;
                 run_short_of_memory(seed, outside, true, {large, granted, refused}) > 0; ++granted)
                ++points;
        },
        101);
    CHECK(points > 0);
}

TEST_CASE("many programs survive their arena running out at a random point") {
    std::size_t failures = 0;
    check_programs([&](std::uint64_t seed, Outside& outside) {
        Random random{~seed};
        const auto granted = static_cast<std::size_t>(random.below(100));
        const std::size_t from_size = random.one_in(4) ? 0 : large;
        const auto refused = static_cast<std::size_t>(1) << random.below(8);
        failures += run_short_of_memory(seed, outside, true, {from_size, granted, refused});
    });
    CHECK(failures > 0);
}
