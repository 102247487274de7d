// Random programs of guards and time groups.

#include "random.hpp"
#include "seeds.hpp"

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/guards.hpp>
#include <costate/rewind.hpp>
#include <costate/time_group.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

using namespace costate;
using namespace random_programs;
using namespace std::chrono_literals;

namespace {

/// A power of two, so that changes of speed keep deadlines far more than a tick's slack apart.
constexpr Duration beat{1 << 24};

struct Troupe {
    Troupe(Scheduler& owner, std::uint64_t seed) : scheduler(&owner), random{seed} {}

    void note(std::int64_t what) {
        const std::int64_t now = is_closing ? 0 : scheduler->now().count();
        digest = (digest ^ static_cast<std::uint64_t>(now + what)) * 0x100000001b3;
    }

    void meddle();

    Scheduler* scheduler;
    Random random;
    bool is_closing = false;
    int fuel = 0;
    int speed_changes_left = 3;
    std::uint64_t digest = 0;
    int guards_on = 0;
    int switches = 0;
    int broken_rules = 0;
    std::array<std::optional<TimeGroup>, 3> groups;
    std::array<Hold, 2> holds;
    std::array<Machine, 4> machines;
};

State act(Troupe& troupe, int depth) {
    bool is_on = false;
    const auto turn = [&](bool on) {
        troupe.broken_rules += is_on == on ? 1 : 0;
        is_on = on;
        troupe.guards_on += on ? 1 : -1;
        ++troupe.switches;
        troupe.note(on ? 1 : 2);
        troupe.meddle();
    };
    bool has_finished = false;
    bool was_cancelled = false;
    const auto check =
        on_exit([&] { troupe.broken_rules += is_on || has_finished == was_cancelled ? 1 : 0; });
    const auto undo = on_cancel([&] { was_cancelled = true; });
    const auto guard = while_active([&] { turn(true); }, [&] { turn(false); });

    for (int steps = 1 + troupe.random.below(3); steps > 0; --steps) {
        const Duration length = beat * (1 + troupe.random.below(4));
        const int kind = troupe.random.below(depth < 3 ? 5 : 2);
        if (kind == 0) {
            co_await length;
        } else if (kind == 1) {
            std::optional<TimeGroup>& group = troupe.random.pick(troupe.groups);
            const Hold hold = group && troupe.random.one_in(3) ? group->hold() : Hold{};
            co_await length;
        } else if (kind == 2) {
            co_await race(act(troupe, depth + 1), length);
        } else if (kind == 3) {
            co_await all(act(troupe, depth + 1), act(troupe, depth + 1));
        } else {
            Resumable child{act(troupe, depth + 1)};
            co_await race(child, length);
            co_await beat;
            co_await race(length, child);
        }
        troupe.broken_rules += is_on ? 0 : 1;
        troupe.note(3);
        troupe.meddle();
    }
    has_finished = true;
}

void Troupe::meddle() {
    if (fuel == 0 || !random.one_in(3))
        return;
    --fuel;
    Machine& machine = random.pick(machines);
    std::optional<TimeGroup>& group = random.pick(groups);
    std::optional<TimeGroup>& other = random.pick(groups);
    const int kind = random.below(16);
    note(10 + kind);
    if (machine.id() == 0)
        machine = Machine{*scheduler};
    else if (kind < 3 || !machine.running())
        machine.go(act, *this, 0);
    else if (kind < 6)
        machine.push(act, *this, 2);
    else if (kind == 6)
        machine = {};
    else if (!group)
        group = other ? TimeGroup{*scheduler, *other} : TimeGroup{*scheduler};
    else if (kind < 10)
        group->add(machine);
    else if (kind == 10)
        random.one_in(3) ? group->pause() : group->resume();
    else if (kind == 11)
        random.pick(holds) = random.one_in(4) ? group->hold() : Hold{};
    else if (kind == 12 && speed_changes_left-- > 0)
        group->set_speed(random.one_in(2) ? 0.5 : 2);
    else if (kind == 13)
        group->remove(machine);
    else if (kind == 14)
        std::optional<TimeGroup>{}.swap(group);
}

void play_round(Troupe& troupe, Random* splitter = nullptr) {
    troupe.fuel = 20;
    for (int tries = 0; tries < 12; ++tries)
        troupe.meddle();
    if (troupe.random.one_in(4))
        troupe.random.pick(troupe.machines).fast_forward(3 * beat);
    for (int left = 1 + troupe.random.below(6); left > 0;) {
        const int beats = splitter ? splitter->below(left + 1) : left;
        troupe.scheduler->tick(beats * beat);
        left -= beats;
    }
}

constexpr int troupe_rounds = 20;

/// Plays, and then destroys everything in an order of the seed's choosing.
std::uint64_t digest_of(std::uint64_t seed, Random* splitter) {
    auto scheduler = std::make_unique<Scheduler>();
    Troupe troupe{*scheduler, seed};
    for (int round = 0; round < troupe_rounds; ++round)
        play_round(troupe, splitter);

    troupe.fuel = 0;
    troupe.is_closing = true;
    for (int part = 0; part < 8; ++part) {
        if (troupe.random.one_in(8))
            scheduler.reset();
        troupe.random.pick(troupe.groups).reset();
        troupe.random.pick(troupe.holds) = {};
        troupe.random.pick(troupe.machines) = {};
    }
    scheduler.reset();
    CHECK(troupe.switches > 0);
    CHECK(troupe.guards_on == 0);
    CHECK(troupe.broken_rules == 0);
    return troupe.digest;
}

} // namespace

TEST_CASE("guards alternate among random groups, however time is split into ticks") {
    for (const std::uint64_t seed : seeds(1)) {
        CAPTURE(seed);
        Random splitter{~seed};
        REQUIRE(digest_of(seed, nullptr) == digest_of(seed, &splitter));
    }
}

TEST_CASE("a restore repeats a run of guards and groups") {
    for (const std::uint64_t seed : seeds(2)) {
        CAPTURE(seed);
        Scheduler scheduler;
        Rewind rewind{scheduler, Rewind::unchecked};
        auto& troupe = rewind.make<Troupe>(scheduler, seed);
        for (int round = 0; round < troupe_rounds; ++round) {
            const Snapshot before = rewind.snapshot();
            play_round(troupe);
            const std::uint64_t digest = troupe.digest;
            play_round(troupe);
            rewind.restore(before);
            play_round(troupe);
            REQUIRE(troupe.digest == digest);
        }
        CHECK(troupe.broken_rules == 0);
        troupe.fuel = 0;
    }
}
