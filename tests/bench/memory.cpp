// How much memory a machine takes, and whether it is used again.

#include "characters.hpp"
#include "session.hpp"
#include "states.hpp"

#include <random>

namespace bench {
namespace {

using namespace costate;

constexpr int ticks_per_minute = 60 * 60;

/// A flytrap as a game would have it, and as the demo does: its states take one reference.
struct Flytrap {
    Agent& agent;
    const Point& player;
};

State agape(Flytrap& flytrap);

State chewing(Flytrap& flytrap) {
    co_await std::chrono::microseconds{chew_length};
    co_yield agape(flytrap);
}

State snapping(Flytrap& flytrap) {
    co_await std::chrono::microseconds{snap_length};
    if (in_reach(flytrap.agent, flytrap.player))
        co_yield chewing(flytrap);
    co_yield agape(flytrap);
}

State agape(Flytrap& flytrap) {
    co_await until([&] { return in_reach(flytrap.agent, flytrap.player); });
    co_yield snapping(flytrap);
}

/// Spawned this way, all of a flytrap is in the arena but for the handle that owns it.
template <bool OneParameter>
void flytrap_bytes(benchmark::State& state) {
    World world{100'000};
    std::vector<Flytrap> flytraps;
    flytraps.reserve(world.agents.size());
    Scheduler scheduler;
    std::vector<Machine> machines;
    for (Agent& agent : world.agents) {
        flytraps.push_back({agent, world.player});
        machines.push_back(OneParameter ? scheduler.spawn(agape, flytraps.back())
                                        : scheduler.spawn(open, agent, world.player));
    }
    for ([[maybe_unused]] auto iteration : state) {
        world.advance();
        scheduler.tick(frame_time);
    }
    const std::size_t total = scheduler.peak_memory() + (machines.size() * sizeof(Machine));
    state.counters["bytes"] = static_cast<double>(total) / static_cast<double>(machines.size());
}

void knight_bytes(benchmark::State& state) {
    World world{2'000};
    for ([[maybe_unused]] auto iteration : state)
        state.counters["bytes"] = bytes_per_knight(world, 1200);
}

/// Machines of three kinds, one of which is replaced by a new one in every tick.
void hour_of_churn(benchmark::State& state) {
    World world{300};
    Scheduler scheduler;
    std::vector<Machine> machines(world.agents.size());
    const auto respawn = [&](std::size_t index) {
        Agent& agent = world.agents[index];
        if (index % 3 == 0)
            machines[index] = scheduler.spawn(ping(agent));
        else if (index % 3 == 1)
            machines[index] = scheduler.spawn(open(agent, world.player));
        else
            machines[index] = scheduler.spawn(patrol(agent, world.player));
    };
    for (std::size_t index = 0; index < machines.size(); ++index)
        respawn(index);

    std::mt19937 random;
    for ([[maybe_unused]] auto iteration : state) {
        respawn(random() % machines.size());
        world.advance();
        scheduler.tick(frame_time);
        if (world.ticks % ticks_per_minute == 0) {
            state.counters[std::to_string(world.ticks / ticks_per_minute)] =
                static_cast<double>(scheduler.peak_memory());
        }
    }
}

} // namespace

void add_memory(Session& session) {
    session.add("memory", "one", 1200, flytrap_bytes<true>, 1);
    session.add("memory", "two", 1200, flytrap_bytes<false>, 1);
    session.add("memory", "knight", 1, knight_bytes, 1);
    session.add("memory", "churn", 60 * ticks_per_minute, hour_of_churn, 1);
}

void print_memory(const Session& session) {
    Table table{{"what", "bytes"}};
    for (const std::string count : {"one", "two"}) {
        if (const auto bytes = session.counter("memory/" + count, "bytes"))
            table.push_back(
                {"a flytrap among 100,000, with parameters: " + count, rounded(*bytes)});
    }
    if (const auto bytes = session.counter("memory/knight", "bytes"))
        table.push_back({"a knight among 2,000", rounded(*bytes)});
    for (const std::string minute : {"1", "10", "60"}) {
        if (const auto bytes = session.counter("memory/churn", minute))
            table.push_back({"300 churning machines, at minute " + minute, rounded(*bytes)});
    }
    print_table("Memory", table);
}

} // namespace bench
