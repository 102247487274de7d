// A crowd takes paths that a few machines do not: deadlines wait in buckets, and slots are moved.

#include "heap.hpp"
#include "random.hpp"
#include "seeds.hpp"

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>
#include <vector>

using namespace costate;
using namespace random_programs;
using namespace std::chrono_literals;

namespace {

struct Sleeper {
    Duration deadline{};
    Machine machine;
};

struct Crowd {
    Random random;
    Scheduler scheduler{};
    std::pair<Duration, std::uint64_t> last_wake{};
    int wakes = 0;
    int wrong_wakes = 0;
    std::deque<Sleeper> sleepers{};
};

State doze(Crowd& crowd, Sleeper& self) {
    for (;;) {
        // In steps of 10 ms, so that many deadlines tie.
        const Duration length = 10ms + 10 * crowd.random.milliseconds(600);
        self.deadline = crowd.scheduler.now() + length;
        co_await length;

        const std::pair wake{crowd.scheduler.now(), self.machine.id()};
        const bool in_order = std::exchange(crowd.last_wake, wake) < wake;
        crowd.wrong_wakes += in_order && wake.first == self.deadline ? 0 : 1;
        ++crowd.wakes;
        Sleeper& other = crowd.random.pick(crowd.sleepers);
        if (other.machine.running() && crowd.random.one_in(4))
            other.machine.go(doze, crowd, other);
    }
}

} // namespace

TEST_CASE("each timer of a changing crowd ends at its deadline, and ties go in spawn order") {
    for (const std::uint64_t seed : seeds(50)) {
        CAPTURE(seed);
        Crowd crowd{Random{seed}};
        crowd.sleepers.resize(1'000);
        for (int round = 0; round < 60; ++round) {
            const int odds = round % 20 == 0 ? 1 : 30;
            for (Sleeper& sleeper : crowd.sleepers) {
                if (crowd.random.one_in(odds))
                    sleeper.machine = crowd.scheduler.spawn(doze, crowd, sleeper);
                else if (crowd.random.one_in(100))
                    sleeper.machine.stop();
            }
            const int longest = crowd.random.one_in(20) ? 800 : 10;
            crowd.scheduler.tick(10 * crowd.random.milliseconds(longest));
            REQUIRE(std::ranges::none_of(crowd.sleepers, [&](const Sleeper& sleeper) {
                return sleeper.machine.running() && sleeper.deadline <= crowd.scheduler.now();
            }));
        }
        CHECK(crowd.wakes > 0);
        CHECK(crowd.wrong_wakes == 0);
    }
}

TEST_CASE("a tick needs no memory to sort a crowd's deadlines") {
    for (int size = 20'000; size < 24'000; size += 500) {
        CAPTURE(size);
        Scheduler scheduler;
        int wakes = 0;
        std::vector<Machine> machines(static_cast<std::size_t>(size));
        for (Machine& machine : machines) {
            machine = scheduler.spawn([&]() -> State {
                co_await 1s;
                wakes += scheduler.now() == 1s ? 1 : 0;
            });
        }

        heap::impose({.refused = std::numeric_limits<std::size_t>::max()});
        scheduler.tick(2s);
        heap::relieve();
        CHECK(wakes == size);
    }
}
