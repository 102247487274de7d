// Whether any one tick stalls while machines come and go among many that sleep.

#include "session.hpp"
#include "states.hpp"

#include <algorithm>
#include <ctime>
#include <vector>

namespace bench {
namespace {

using namespace costate;
using namespace std::chrono_literals;

constexpr std::size_t sleepers = 1'000'000;
constexpr int bullets_per_tick = 1'000;
constexpr int ticks = 2'500;

/// It hits long before it is spent, so it leaves both a finished machine and a cancelled timer.
State bullet() {
    co_await race(frames(3), 60s);
}

double thread_milliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (static_cast<double>(time.tv_sec) * 1e3) + (static_cast<double>(time.tv_nsec) / 1e6);
}

/// A tick's time includes the spawning of its bullets.
void bullets_among_sleepers(benchmark::State& state) {
    Scheduler scheduler;
    spawn_hibernators(scheduler, sleepers);
    std::vector<double> times;
    times.reserve(ticks);
    for ([[maybe_unused]] auto iteration : state) {
        const double start = thread_milliseconds();
        for (int count = 0; count < bullets_per_tick; ++count)
            scheduler.spawn(bullet()).detach();
        scheduler.tick(frame_time);
        times.push_back(thread_milliseconds() - start);
    }
    std::ranges::sort(times);
    state.counters["median"] = times[times.size() / 2];
    state.counters["worst"] = times.back();
}

} // namespace

void add_stalls(Session& session) {
    session.add("stalls", "bullets", ticks, bullets_among_sleepers, 3);
}

void print_stalls(const Session& session) {
    Table table{{"tick", "ms"}};
    for (const char* tick : {"median", "worst"}) {
        if (const auto time = session.counter("stalls/bullets", tick))
            table.push_back({tick, rounded(*time)});
    }
    print_table("2,500 ticks with 1,000,000 sleepers, and 1,000 new bullets in each", table);
}

} // namespace bench
