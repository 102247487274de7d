// What a `Saves` costs a crowd of enemies that each move in every tick, and resume once a second.

#include "session.hpp"

#include <costate/costate.hpp>
#include <costate/saves.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace bench {
namespace {

using namespace costate;
using namespace std::chrono_literals;

constexpr int ticks_per_second = 60;
constexpr int ticks_per_minute = 60 * ticks_per_second;

struct Enemy {
    void fields(auto& f) {
        f("x", x);
        f("y", y);
        f("heading", heading);
        f("hp", hp);
        f("target", target);
        f("brain", brain);
    }

    float x = 0;
    float y = 0;
    float heading = 1;
    int hp = 10;
    Id target;
    Machine brain;
};

struct Battle {
    void fields(auto& f) {
        f("ticks", ticks);
        f("turns", turns);
        f("enemies", enemies);
    }

    Scheduler scheduler;
    int ticks = 0;
    int turns = 0;
    Roster<Enemy> enemies{scheduler};
};

auto moving(Enemy& enemy) {
    return each_frame([&enemy](float dt) {
        enemy.x += enemy.heading * dt;
        enemy.y += dt;
    });
}

void turn(Battle& battle, Enemy& enemy) {
    enemy.heading = enemy.x > 2 ? -1.0F : 1.0F;
    ++battle.turns;
}

State yielding(Battle& battle, Enemy& enemy) {
    co_await race(1s, moving(enemy));
    turn(battle, enemy);
    if (enemy.hp > 0)
        co_yield yielding(battle, enemy);
}

State looping(Battle& battle, Enemy& enemy) {
    for (;;) {
        co_await race(1s, moving(enemy));
        turn(battle, enemy);
    }
}

struct Style {
    const char* name;
    State (*state)(Battle&, Enemy&);
};

constexpr std::array styles{Style{"yielding", yielding}, Style{"looping", looping}};
constexpr std::array<std::size_t, 2> crowd_sizes{2'000, 20'000};

// Each repetition makes its own. While there is a `Saves`, any state that is made outside a
// scheduler gets a history, which would slow the other measurements.
struct Play {
    /// The enemies come during the first second, so that some resume in each tick.
    Play(const Style& style, std::size_t size, bool has_saves) {
        if (has_saves)
            saves.emplace(battle.scheduler, battle).states<yielding, looping>();
        for (std::size_t ticks = 1; ticks <= std::size_t{5} * ticks_per_second; ++ticks) {
            while (battle.enemies.size() < std::min(size, size * ticks / ticks_per_second)) {
                Enemy& enemy = battle.enemies.add();
                enemy.brain = battle.scheduler.spawn(style.state, battle, enemy);
            }
            tick();
        }
    }

    void tick() {
        ++battle.ticks;
        battle.scheduler.tick(1s / double{ticks_per_second});
    }

    [[nodiscard]] double arena() const {
        return static_cast<double>(battle.scheduler.peak_memory());
    }
    [[nodiscard]] double bytes() const {
        return static_cast<double>(saves->save().doc.dump().size());
    }

    Battle battle;
    std::optional<Saves> saves;
};

enum class Operation { without, with, save, load };
constexpr std::array operation_names{"without", "with", "save", "load"};

void measure(benchmark::State& state, const Style& style, std::size_t size, Operation operation) {
    Play play{style, size, operation != Operation::without};
    // Freeing a document is no part of making it.
    nlohmann::json doc;
    if (operation == Operation::load)
        doc = play.saves->save().doc;
    for ([[maybe_unused]] auto iteration : state) {
        if (operation == Operation::save)
            doc = play.saves->save().doc;
        else if (operation == Operation::load)
            play.saves->load(doc);
        else
            play.tick();
    }
    state.counters["arena"] = play.arena();
    if (operation == Operation::save)
        state.counters["bytes"] = static_cast<double>(doc.dump().size());
}

void play_an_hour(benchmark::State& state, const Style& style) {
    Play play{style, 120, true};
    for ([[maybe_unused]] auto iteration : state) {
        play.tick();
        if (play.battle.ticks == ticks_per_minute) {
            state.counters["early arena"] = play.arena();
            state.counters["early bytes"] = play.bytes();
        }
    }
    state.counters["arena"] = play.arena();
    state.counters["bytes"] = play.bytes();
}

} // namespace

void add_saves(Session& session) {
    for (const Style& style : styles) {
        for (const std::size_t size : crowd_sizes) {
            for (std::size_t index = 0; index < operation_names.size(); ++index) {
                const auto operation = static_cast<Operation>(index);
                const bool ticks = operation <= Operation::with;
                session.add(
                    "saves", fmt::format("{}/{}/{}", style.name, size, operation_names[index]),
                    ticks ? 5 * ticks_per_second : 1,
                    [&style, size, operation](benchmark::State& state) {
                        measure(state, style, size, operation);
                    },
                    ticks ? 5 : 3);
            }
        }
        session.add(
            "saves", fmt::format("{}/hour", style.name), 60 * ticks_per_minute,
            [&style](benchmark::State& state) { play_an_hour(state, style); }, 1);
    }
}

void print_saves(const Session& session) {
    Table crowds{{"states", "enemies", "tick, µs", "to no Saves", "arena, bytes each",
                  "JSON, bytes each", "save, ms", "load, ms"}};
    Table hours{{"states", "arena", "JSON"}};
    for (const Style& style : styles) {
        for (const std::size_t size : crowd_sizes) {
            const auto name = [&](const char* operation) {
                return fmt::format("saves/{}/{}/{}", style.name, size, operation);
            };
            const auto count = static_cast<double>(size);
            if (const auto with = session.time(name("with"))) {
                crowds.push_back({style.name, std::to_string(size), ratio(with, 1e3),
                                  ratio(with, session.time(name("without"))),
                                  ratio(session.counter(name("with"), "arena"), count),
                                  ratio(session.counter(name("save"), "bytes"), count),
                                  ratio(session.time(name("save")), 1e6),
                                  ratio(session.time(name("load")), 1e6)});
            }
        }
        const auto counter = [&](const char* key) {
            return session.counter(fmt::format("saves/{}/hour", style.name), key);
        };
        if (counter("arena")) {
            hours.push_back({style.name, ratio(counter("arena"), counter("early arena")),
                             ratio(counter("bytes"), counter("early bytes"))});
        }
    }
    print_table("A crowd with a Saves", crowds);
    print_table("After an hour of play, as a ratio to after a minute", hours);
}

} // namespace bench
