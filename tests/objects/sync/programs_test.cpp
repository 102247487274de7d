// Seeded random programs, in which workers share mailboxes, semaphores and a property, and pause,
// push, stop and destroy each other and what they share.

#include "random_programs/random.hpp"
#include "random_programs/seeds.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>
#include <costate/sync.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using random_programs::Random;

namespace {

constexpr Duration program_length = 300ms;

/// What has become of the values of one mailbox. They are numbered as they are sent.
struct Account {
    int sent = 0;
    /// Taken or dropped.
    int gone = 0;
    int last_read = -1;
    /// It is being cleared, or has been destroyed.
    bool may_drop = false;
    int lost = 0;
    int out_of_turn = 0;
};

class Letter {
public:
    explicit Letter(Account& account) : account_(&account), number_(account.sent++) {}
    Letter(Letter&& other) noexcept
        : account_(std::exchange(other.account_, nullptr)), number_(other.number_) {}

    ~Letter() {
        if (account_) {
            account_->lost += account_->may_drop ? 0 : 1;
            ++account_->gone;
        }
    }

    /// A value that comes twice is out of turn.
    int read() {
        Account& account = *std::exchange(account_, nullptr);
        account.out_of_turn += number_ > std::exchange(account.last_read, number_) ? 0 : 1;
        ++account.gone;
        return number_;
    }

private:
    Account* account_;
    int number_;
};

struct Box {
    void destroy() {
        account.may_drop = true;
        mailbox.reset();
    }

    Account account;
    std::optional<Mailbox<Letter>> mailbox;
};

struct Pool {
    std::size_t permits = 0;
    std::size_t held = 0;
    std::size_t most_held = 0;
    std::optional<Semaphore> semaphore;
};

struct World {
    World(Scheduler& on, std::uint64_t seed);
    World(const World&) = delete;

    ~World() {
        for (Box& box : boxes)
            box.destroy();
    }

    /// Folds what has happened, and when, into `history`.
    void note(int what) {
        const auto now = static_cast<std::uint64_t>(scheduler.now().count());
        history = Random{history ^ now}.next() + static_cast<std::uint64_t>(what);
    }

    Scheduler& scheduler;
    Random random;
    std::uint64_t history = 0;
    int wrong_levels = 0;
    std::array<Box, 2> boxes;
    std::array<Pool, 2> pools;
    std::optional<Property<int>> level;
    std::array<Machine, 8> machines;
};

State work(World& world, int steps);

State hold(World& world, Pool& pool, Permit permit) {
    if (!permit)
        co_return;
    pool.most_held = std::max(pool.most_held, ++pool.held);
    const auto count_down = on_exit([&] { --pool.held; });
    world.note(static_cast<int>(pool.held));
    co_await world.random.milliseconds(12);
}

State use_box(World& world, Box& box, int choice) {
    if (!box.mailbox)
        co_return;
    Mailbox<Letter>& mailbox = *box.mailbox;
    std::optional<Mailbox<Letter>>& other = world.random.pick(world.boxes).mailbox;
    const Duration patience = world.random.milliseconds(30);
    if (choice < 4) {
        mailbox.send(Letter{box.account});
    } else if (choice == 4) {
        auto letter = mailbox.try_take();
        world.note(letter ? letter->read() : -1);
    } else if (choice == 5 && world.random.one_in(6)) {
        box.account.may_drop = true;
        mailbox.clear();
        box.account.may_drop = false;
    } else if (choice < 8 || !other) {
        auto letter = co_await within(patience, mailbox);
        world.note(letter ? letter->read() : -1);
    } else {
        auto first = co_await race(mailbox, patience, *other);
        if (first.index() != 1)
            world.note((first.index() == 0 ? std::get<0>(first) : std::get<2>(first)).read());
    }
}

State use_pool(World& world, Pool& pool, int choice) {
    if (!pool.semaphore)
        co_return;
    const Duration patience = world.random.milliseconds(30);
    if (choice < 2)
        co_yield hold(world, pool, pool.semaphore->try_acquire());
    if (choice < 6)
        co_await race(patience, on(pool.semaphore->acquire(), hold, world, pool));
    else
        co_yield hold(world, pool, co_await pool.semaphore->acquire());
}

State use_level(World& world, int choice) {
    if (!world.level)
        co_return;
    const int wanted = world.random.below(3);
    if (choice < 6) {
        world.level->set(wanted);
        co_return;
    }
    const auto got = co_await within(20ms, world.level->until_equal(wanted));
    world.wrong_levels += got.value_or(wanted) == wanted ? 0 : 1;
    world.note(got.value_or(-1));
}

void meddle(World& world, int choice) {
    Machine& machine = world.random.pick(world.machines);
    if (choice < 2)
        machine.pause();
    else if (choice < 6)
        machine.resume();
    else if (choice == 6)
        machine.push(work, world, 2);
    else if (choice == 7)
        machine.set_speed(world.random.one_in(2) ? 1 : 0.5);
    else if (choice == 8)
        machine = world.scheduler.spawn(work, world, 1000);
    else if (world.random.one_in(10))
        world.random.pick(world.boxes).destroy();
    else if (world.random.one_in(10))
        world.random.pick(world.pools).semaphore.reset();
    else if (world.random.one_in(20))
        world.level.reset();
}

State interrupted(World& world) {
    Resumable body{work(world, 2)};
    for (int round = 0; round < 3; ++round) {
        co_await race(world.random.milliseconds(10), body);
        co_await world.random.milliseconds(5);
    }
}

State work(World& world, int steps) {
    for (int step = 0; step < steps; ++step) {
        if (step == 0 || world.random.one_in(2))
            co_await (1ms + world.random.milliseconds(4));
        Box& box = world.random.pick(world.boxes);
        Pool& pool = world.random.pick(world.pools);
        const int kind = world.random.below(20);
        const int choice = world.random.below(10);
        if (kind < 8)
            co_await use_box(world, box, choice);
        else if (kind < 12)
            co_await use_pool(world, pool, choice);
        else if (kind < 15)
            co_await use_level(world, choice);
        else if (kind < 19)
            meddle(world, choice);
        else
            co_await interrupted(world);
    }
}

World::World(Scheduler& on, std::uint64_t seed) : scheduler(on), random(seed) {
    for (Box& box : boxes)
        box.mailbox.emplace(scheduler);
    for (std::size_t permits = 0; Pool & pool : pools)
        pool.semaphore.emplace(scheduler, pool.permits = ++permits);
    level.emplace(scheduler, 0);
    for (Machine& machine : machines)
        machine = scheduler.spawn(work, *this, 1000);
}

/// The first rule that does not hold after a tick, or nothing.
std::string_view broken_rule(const World& world) {
    for (const Box& box : world.boxes) {
        if (box.account.lost > 0)
            return "a value was lost";
        if (box.account.out_of_turn > 0)
            return "a value came twice, or before an older one";
        if (!box.mailbox)
            continue;
        if (std::cmp_not_equal(box.mailbox->size(), box.account.sent - box.account.gone))
            return "a mailbox has the wrong size";
        if (detail::ask_available(*detail::Access::target(*box.mailbox)) != box.mailbox->size())
            return "a value has not gone to an awake waiter";
    }
    for (const Pool& pool : world.pools) {
        if (pool.most_held > pool.permits)
            return "there were more permits than the count";
        if (pool.semaphore && pool.semaphore->available() + pool.held != pool.permits)
            return "a permit was lost, or has not gone to an awake waiter";
    }
    return world.wrong_levels > 0 ? "a wait on a property gave the wrong value" : "";
}

/// Ticks up to `end`, in steps of less than `longest` milliseconds.
void play(World& world, Duration end, Random& steps, int longest) {
    std::string_view broken;
    while (world.scheduler.now() < end && broken.empty()) {
        world.scheduler.tick(
            std::min<Duration>(steps.milliseconds(longest), end - world.scheduler.now()));
        broken = broken_rule(world);
    }
    CAPTURE(broken);
    REQUIRE(std::string{broken}.empty());
}

} // namespace

TEST_CASE("random sharing runs the same however time is split into ticks") {
    for (const std::uint64_t seed : random_programs::seeds(2)) {
        CAPTURE(seed);
        std::optional<std::uint64_t> expected;
        for (const int longest : {100'000, 40, 3}) {
            Scheduler scheduler;
            World world{scheduler, seed};
            Random steps{seed};
            play(world, program_length, steps, longest);
            REQUIRE(world.history == expected.value_or(world.history));
            expected = world.history;
        }
    }
}

TEST_CASE("random sharing runs the same again after a restore") {
    for (const std::uint64_t seed : random_programs::seeds(2)) {
        CAPTURE(seed);
        Scheduler scheduler;
        Rewind rewind{scheduler, Rewind::unchecked};
        World& world = rewind.make<World>(scheduler, seed);
        Random steps{seed};
        std::vector<Snapshot> snapshots;
        for (Duration end = 0s; end < program_length; end += 50ms) {
            play(world, end, steps, 20);
            // This leaves hand-overs queued in some of the snapshots.
            meddle(world, 8);
            snapshots.push_back(rewind.snapshot());
            play(world, end + 40ms, steps, 20);
            const std::uint64_t expected = world.history;

            rewind.restore(steps.pick(snapshots));
            play(world, scheduler.now() + 10ms, steps, 20);
            rewind.restore(snapshots.back());
            play(world, end + 40ms, steps, 20);
            REQUIRE(world.history == expected);
        }
    }
}

TEST_CASE("all that random sharing uses can be destroyed in any order") {
    for (const std::uint64_t seed : random_programs::seeds()) {
        CAPTURE(seed);
        std::optional<Scheduler> scheduler{std::in_place};
        World world{*scheduler, seed};
        Random order{seed};
        play(world, order.milliseconds(100), order, 20);

        std::vector<std::function<void()>> endings{[&] { scheduler.reset(); },
                                                   [&] { world.level.reset(); }};
        for (Box& box : world.boxes)
            endings.emplace_back([&box] { box.destroy(); });
        for (Pool& pool : world.pools)
            endings.emplace_back([&pool] { pool.semaphore.reset(); });
        for (Machine& machine : world.machines)
            endings.emplace_back([&machine] { machine = {}; });
        for (; !endings.empty(); endings.pop_back()) {
            std::swap(order.pick(endings), endings.back());
            endings.back()();
        }

        const std::string rule{broken_rule(world)};
        CAPTURE(rule);
        REQUIRE(rule.empty());
        for (const Box& box : world.boxes)
            REQUIRE(box.account.gone == box.account.sent);
        for (const Pool& pool : world.pools)
            REQUIRE(pool.held == 0);
    }
}
