// How costate's costs grow with the number of machines.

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

constexpr std::array<std::size_t, 2> idle_sizes{10, 1'000'000};
constexpr std::array<std::size_t, 4> sizes{1'000, 10'000, 100'000, 1'000'000};

State beating(std::size_t& beats) {
    for (;;) {
        co_await 1s;
        ++beats;
    }
}

/// Ticks in which no sleeper is due.
class Idle {
public:
    explicit Idle(std::size_t count) { spawn_hibernators(scheduler_, count); }

    void repeat(benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state)
            scheduler_.tick(frame_time);
    }

private:
    Scheduler scheduler_;
};

/// Ticks in which every machine is due at the same instant.
class EqualDeadlines {
public:
    explicit EqualDeadlines(std::size_t count) : count_(count) {
        for (std::size_t index = 0; index < count; ++index)
            scheduler_.spawn(beating(beats_)).detach();
    }

    void repeat(benchmark::State& state) {
        beats_ = 0;
        for ([[maybe_unused]] auto iteration : state)
            scheduler_.tick(1s);
        if (beats_ != count_ * static_cast<std::size_t>(state.iterations()))
            throw std::runtime_error("equal deadlines: not every machine woke once a second");
    }

private:
    std::size_t count_;
    std::size_t beats_ = 0;
    Scheduler scheduler_;
};

enum class Phase { spawn, destroy, destroy_shuffled };

/// Fills a scheduler with sleepers and empties it again, timing one of the two. Each includes a
/// tick, so that work which the scheduler puts off is counted.
class Mass {
public:
    Mass(std::size_t count, Phase timed) : world_(count), timed_(timed) {
        spawn();
        destroy();
    }

    void repeat(benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state) {
            if (timed_ == Phase::spawn) {
                spawn();
                state.PauseTiming();
                destroy();
                state.ResumeTiming();
            } else {
                state.PauseTiming();
                spawn();
                if (timed_ == Phase::destroy_shuffled)
                    std::ranges::shuffle(machines_, random_);
                state.ResumeTiming();
                destroy();
            }
        }
    }

private:
    void spawn() {
        for (Agent& agent : world_.agents)
            machines_.push_back(scheduler_.spawn(graze(agent)));
        scheduler_.tick(frame_time);
    }

    void destroy() {
        machines_.clear();
        scheduler_.tick(frame_time);
    }

    World world_;
    Phase timed_;
    std::mt19937 random_;
    Scheduler scheduler_;
    std::vector<Machine> machines_;
};

constexpr std::array operations{"spawn", "destroy", "destroy in random order", "equal deadlines"};

} // namespace

void add_scaling(Session& session) {
    for (const std::size_t count : idle_sizes)
        session.add("idle", std::to_string(count), 10'000, repeating<Idle>(count));

    for (const std::size_t count : sizes) {
        const auto add = [&](const char* operation, const auto& body) {
            const int iterations = std::max(1, static_cast<int>(100'000 / count));
            session.add("scaling", fmt::format("{}/{}", operation, count), iterations, body, 5);
        };
        add(operations[0], repeating<Mass>(count, Phase::spawn));
        add(operations[1], repeating<Mass>(count, Phase::destroy));
        add(operations[2], repeating<Mass>(count, Phase::destroy_shuffled));
        add(operations[3], repeating<EqualDeadlines>(count));
    }
}

void print_scaling(const Session& session) {
    Table idle{{"sleeping machines", "ns per tick"}};
    for (const std::size_t count : idle_sizes) {
        if (const auto time = session.time(fmt::format("idle/{}", count)))
            idle.push_back({std::to_string(count), rounded(*time)});
    }
    print_table("A tick in which no machine is due", idle);

    Table scaling{{"machines"}};
    scaling.front().insert(scaling.front().end(), operations.begin(), operations.end());
    for (const std::size_t count : sizes) {
        std::vector row{std::to_string(count)};
        bool measured = false;
        for (const char* operation : operations) {
            const auto time = session.time(fmt::format("scaling/{}/{}", operation, count));
            row.push_back(ratio(time, static_cast<double>(count)));
            measured = measured || time;
        }
        if (measured)
            scaling.push_back(row);
    }
    print_table("All machines at once, in ns per machine", scaling);
}

} // namespace bench
