// How the time of one `all` grows with its number of tasks, when each has a deadline of its own.

#include "session.hpp"
#include "states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

using namespace costate;
using namespace std::chrono_literals;

constexpr std::array<std::size_t, 3> task_counts{1'000, 10'000, 100'000};

Task<> sleeping(Duration length, std::size_t& woken) {
    co_await length;
    ++woken;
}

State waiting_for_all(const std::vector<Duration>& lengths, std::size_t& woken) {
    std::vector<Task<>> tasks;
    tasks.reserve(lengths.size());
    for (const Duration length : lengths)
        tasks.push_back(sleeping(length, woken));
    co_await all(std::move(tasks));
}

/// Runs a machine from its spawn to its end. The deadlines fill one second, in random order.
class WideAll {
public:
    WideAll(std::size_t count, bool skips) : skips_(skips) {
        const Duration gap = Duration{1s} / static_cast<Duration::rep>(count);
        for (Duration length = gap; lengths_.size() < count; length += gap)
            lengths_.push_back(length);
        std::ranges::shuffle(lengths_, std::mt19937{});
    }

    void repeat(benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state) {
            std::size_t woken = 0;
            Machine machine = scheduler_.spawn(waiting_for_all, lengths_, woken);
            if (skips_)
                machine.fast_forward();
            while (!skips_ && machine.running())
                scheduler_.tick(frame_time);
            if (woken != lengths_.size())
                throw std::runtime_error("all: it ended before every task had");
        }
    }

private:
    bool skips_;
    std::vector<Duration> lengths_;
    Scheduler scheduler_;
};

} // namespace

void add_wide_all(Session& session) {
    for (const std::size_t count : task_counts) {
        session.add("all", fmt::format("{}/ticked", count), 1, repeating<WideAll>(count, false), 5);
        session.add("all", fmt::format("{}/skipped", count), 1, repeating<WideAll>(count, true), 5);
    }
}

void print_wide_all(const Session& session) {
    Table table{{"run by", "tasks", "total, ms", "ratio to a tenth as many"}};
    for (const std::string_view way : {"ticked", "skipped"}) {
        const auto time = [&](std::size_t count) {
            return session.time(fmt::format("all/{}/{}", count, way));
        };
        for (const std::size_t count : task_counts) {
            if (time(count))
                table.push_back({way == "ticked" ? "tick" : "fast_forward", std::to_string(count),
                                 ratio(time(count), 1e6), ratio(time(count), time(count / 10))});
        }
    }
    print_table("One `all` of tasks with distinct deadlines, from its spawn to its end", table);
}

} // namespace bench
