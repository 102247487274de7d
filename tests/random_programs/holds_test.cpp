// A machine that waits on the same signals in a loop gets the same events, held or not.

#include "random.hpp"
#include "seeds.hpp"

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace random_programs::holding {
namespace {

using namespace costate;
using namespace std::chrono_literals;

struct Brawl {
    Brawl(Scheduler& its_scheduler, std::uint64_t seed) : scheduler(its_scheduler), random(seed) {}

    /// Holds a listener or a group, or ends a hold.
    void meddle() {
        const int kind = random.below(8);
        Hold& hold = random.pick(holds);
        if (kind == 0)
            hold = random.pick(listeners).hold();
        else if (kind == 1)
            hold = (random.one_in(2) ? inner : outer).hold();
        else if (kind < 6)
            hold = {};
    }

    void send() {
        const bool is_blow = random.one_in(2);
        (is_blow ? blows : shouts).send(++sent);
        if (is_blow || sent % 3 != 0)
            expected = expected * 31 + static_cast<std::uint64_t>(sent);
    }

    Scheduler& scheduler;
    Random random;
    Signal<int> blows{scheduler};
    Signal<int> shouts{scheduler};
    TimeGroup outer{scheduler};
    TimeGroup inner{scheduler, outer};
    int sent = 0;
    /// Digests of what each branch should get, and has got.
    std::uint64_t expected = 0;
    std::array<std::uint64_t, 8> heard{};
    std::array<Machine, 4> listeners;
    std::array<Hold, 3> holds;
};

Task<> hearing(Brawl& brawl, std::size_t branch) {
    for (;;) {
        const auto event = co_await race(
            brawl.blows, brawl.shouts.when([](int number) { return number % 3 != 0; }));
        const int number = event.index() == 0 ? std::get<0>(event) : std::get<1>(event);
        brawl.heard[branch] = brawl.heard[branch] * 31 + static_cast<std::uint64_t>(number);
        brawl.meddle();
        if (brawl.random.one_in(16))
            brawl.send();
    }
}

State listening(Brawl& brawl, std::size_t index) {
    co_await all(hearing(brawl, 2 * index), hearing(brawl, 2 * index + 1),
                 each_frame([&brawl](float) { brawl.meddle(); }));
}

TEST_CASE("a held machine gets exactly the signals that it would have got awake") {
    for (const std::uint64_t seed : seeds()) {
        CAPTURE(seed);
        Scheduler scheduler;
        Rewind rewind{scheduler, Rewind::unchecked};
        auto& brawl = rewind.make<Brawl>(scheduler, seed);
        for (std::size_t index = 0; Machine & listener : brawl.listeners) {
            listener = scheduler.spawn(listening, brawl, index++);
            (index % 2 == 0 ? brawl.inner : brawl.outer).add(listener);
        }
        Snapshot earlier = rewind.snapshot();
        for (int round = 0; round < 40; ++round) {
            brawl.send();
            brawl.meddle();
            brawl.random.one_in(3) ? scheduler.flush() : scheduler.tick(10ms);
            if (round == 10)
                earlier = rewind.snapshot();
            else if (round == 20)
                rewind.restore(earlier);
        }
        const auto is_held = [](const Machine& listener) { return listener.paused(); };
        for (int sent = 0; sent != brawl.sent || std::ranges::any_of(brawl.listeners, is_held);) {
            sent = brawl.sent;
            for (Hold& hold : brawl.holds)
                hold = {};
            scheduler.flush();
        }
        for (const std::uint64_t heard : brawl.heard)
            REQUIRE(heard == brawl.expected);
    }
}

} // namespace
} // namespace random_programs::holding
