// What a `Saves` costs while it records, and saving and loading beside the JSON library alone.

#include "session.hpp"
#include "states.hpp"

#include <costate/saves.hpp>

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>

namespace bench {
namespace {

using namespace costate;

// Each repetition makes its own `Saves`. While there is one, any state that is made outside a
// scheduler gets a history, which would slow the other measurements.

struct Recorded {
    const char* name;
    std::size_t crowd_size;
    int warm_up_ticks;
    int ticks;
    State (*first_state)(Agent&, const World&);
};

constexpr std::array recorded{
    Recorded{"guard", 2'000, 600, 200, marching},
    Recorded{"sleep", 100'000, 300, 120, [](Agent& agent, const World&) { return graze(agent); }},
};

void record(benchmark::State& state, const Recorded& row, bool has_saves) {
    World world{row.crowd_size};
    Scheduler scheduler;
    std::optional<Saves> saves;
    if (has_saves)
        saves.emplace(scheduler, Saves::by_hand);
    for (Agent& agent : world.agents)
        scheduler.spawn(row.first_state, agent, world).detach();
    const auto tick = [&] {
        world.advance();
        scheduler.tick(frame_time);
    };
    for (int left = row.warm_up_ticks; left > 0; --left)
        tick();
    for ([[maybe_unused]] auto iteration : state)
        tick();
}

/// An endless loop with a checkpoint, and a local that goes from lap to lap.
State grazing_in_laps(Agent& agent) {
    for (Saved<std::size_t> lap = 0;; ++*lap) {
        checkpoint();
        co_await std::chrono::microseconds{agent.lengths[*lap % agent.lengths.size()]};
    }
}

void record_an_hour(benchmark::State& state) {
    constexpr std::uint32_t ticks_per_minute = 60 * 60;
    World world{300};
    Scheduler scheduler;
    const Saves saves{scheduler, Saves::by_hand};
    for (Agent& agent : world.agents) {
        scheduler.spawn(marching, agent, world).detach();
        scheduler.spawn(grazing_in_laps, agent).detach();
    }
    for ([[maybe_unused]] auto iteration : state) {
        world.advance();
        scheduler.tick(frame_time);
        if (world.ticks == ticks_per_minute)
            state.counters["minute"] = static_cast<double>(scheduler.peak_memory());
    }
    state.counters["hour"] = static_cast<double>(scheduler.peak_memory());
}

constexpr std::array<std::size_t, 2> garden_sizes{10'000, 100'000};

enum class Operation { save, dump, load, parse };
constexpr std::array operation_names{"save", "dump", "load", "parse"};

void save_a_garden(benchmark::State& state, std::size_t size, Operation operation) {
    World world{size};
    Scheduler scheduler;
    Saves saves{scheduler, Saves::by_hand};
    saves.states<bench::open, snap, chew>();
    std::vector<Machine> machines(size);
    Names names;
    names.add("player", world.player);
    for (std::size_t index = 0; index < size; ++index) {
        machines[index] = scheduler.spawn(open, world.agents[index], world.player);
        names.add(fmt::format("flytrap{}", index), world.agents[index]);
        names.add(fmt::format("flytrap{}", index), machines[index]);
    }
    for (int tick = 0; tick < 120; ++tick) {
        world.advance();
        scheduler.tick(frame_time);
    }
    const nlohmann::json doc = saves.save(names).doc;
    const std::string text = doc.dump();

    // Freeing a result is no part of making it.
    nlohmann::json made;
    std::string written;
    for ([[maybe_unused]] auto iteration : state) {
        if (operation == Operation::save)
            made = saves.save(names).doc;
        else if (operation == Operation::dump)
            written = doc.dump();
        else if (operation == Operation::parse)
            made = nlohmann::json::parse(text);
        else if (!saves.load(doc, names, [] {}).empty())
            state.SkipWithError("the load had problems");
    }
    state.counters["bytes"] = static_cast<double>(text.size());
}

} // namespace

void add_saves(Session& session) {
    for (const Recorded& row : recorded) {
        for (const bool has_saves : {false, true}) {
            session.add(
                "saves", fmt::format("{}/{}", row.name, has_saves ? "with" : "without"), row.ticks,
                [&row, has_saves](benchmark::State& state) { record(state, row, has_saves); }, 9);
        }
    }
    session.add("saves", "hour", 60 * 60 * 60, record_an_hour, 1);
    for (const std::size_t size : garden_sizes) {
        for (std::size_t index = 0; index < operation_names.size(); ++index) {
            session.add(
                "saves", fmt::format("{}/{}", operation_names[index], size), 1,
                [size, index](benchmark::State& state) {
                    save_a_garden(state, size, static_cast<Operation>(index));
                },
                5);
        }
    }
}

void print_saves(const Session& session) {
    Table recording{{"workload", "ratio"}};
    for (const Recorded& row : recorded) {
        if (const auto with = session.time(fmt::format("saves/{}/with", row.name))) {
            recording.push_back(
                {row.name, ratio(with, session.time(fmt::format("saves/{}/without", row.name)))});
        }
    }
    if (const auto hour = session.counter("saves/hour", "hour")) {
        recording.push_back({"arena after an hour, to after a minute",
                             ratio(hour, session.counter("saves/hour", "minute"))});
    }
    print_table("With a Saves, as a ratio to without", recording);

    Table files{{"flytraps", "bytes each", "save, ms", "to dump", "load, ms", "to parse"}};
    for (const std::size_t size : garden_sizes) {
        const auto name = [size](const char* operation) {
            return fmt::format("saves/{}/{}", operation, size);
        };
        const auto save = session.time(name("save"));
        const auto load = session.time(name("load"));
        if (save || load) {
            files.push_back(
                {std::to_string(size),
                 ratio(session.counter(name("save"), "bytes"), static_cast<double>(size)),
                 ratio(save, 1e6), ratio(save, session.time(name("dump"))), ratio(load, 1e6),
                 ratio(load, session.time(name("parse")))});
        }
    }
    print_table("Saving and loading, beside the JSON library's dump and parse", files);
}

} // namespace bench
