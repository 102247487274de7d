#include "manual/job.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>
#include <costate/sync.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using recipes::Cancelled;
using recipes::in_background;

namespace {

// listing: planning
State planning(Scheduler& scheduler, int (*find_path)(const Cancelled&), int& steps) {
    const std::optional<int> found = co_await within(2s, in_background(scheduler, find_path));
    steps = found.value_or(0);
}
// end listing

int search_until_cancelled(const Cancelled& cancelled) {
    while (!cancelled)
        std::this_thread::yield();
    return 1;
}

/// No time passes, so no timer ends while another thread works.
void tick_until_finished(Scheduler& scheduler, const Machine& machine) {
    while (machine.running()) {
        scheduler.tick(0s);
        std::this_thread::yield();
    }
}

} // namespace

TEST_CASE("posts from several threads all arrive, in each thread's order, across restores") {
    constexpr int posts = 2'000;
    Scheduler scheduler;
    Rewind rewind{scheduler};
    const Snapshot start = rewind.snapshot();
    std::array<int, 4> arrived{};
    int out_of_order = 0;

    std::vector<std::thread> threads;
    threads.reserve(arrived.size());
    for (int& count : arrived) {
        threads.emplace_back([&] {
            for (int number = 0; number < posts; ++number)
                scheduler.post([&, number] { out_of_order += number == count++ ? 0 : 1; });
        });
    }
    while (arrived != std::array{posts, posts, posts, posts}) {
        scheduler.tick(1ms);
        rewind.restore(start);
    }
    for (std::thread& thread : threads)
        thread.join();
    CHECK(out_of_order == 0);
}

TEST_CASE("recipe: a job on another thread") {
    std::optional<Scheduler> scheduler{std::in_place};
    int steps = -1;

    SECTION("gives its result, even to a machine that is paused meanwhile") {
        const auto find_path = [](const Cancelled&) { return 12; };
        Machine machine = scheduler->spawn(planning(*scheduler, find_path, steps));
        machine.pause();
        scheduler->tick(1h);
        machine.resume();
        tick_until_finished(*scheduler, machine);
        CHECK(steps == 12);
    }
    SECTION("passes on its exception") {
        const auto find_path = [](const Cancelled&) -> int { throw std::range_error{"no path"}; };
        const Machine machine = scheduler->spawn(planning(*scheduler, find_path, steps));
        CHECK_THROWS_AS(tick_until_finished(*scheduler, machine), std::range_error);
    }
    SECTION("is cancelled by a lost race, and its late answer is ignored") {
        const Machine machine =
            scheduler->spawn(planning(*scheduler, search_until_cancelled, steps));
        scheduler->tick(2s);
        scheduler->tick(0s);
        CHECK(steps == 0);
    }
    SECTION("is cancelled as the scheduler is destroyed") {
        scheduler->spawn(planning(*scheduler, search_until_cancelled, steps)).detach();
        scheduler.reset();
        CHECK(steps == -1);
    }
}
