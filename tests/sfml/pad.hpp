#pragma once

#include "events.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/sfml/stick_and_wheel.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace pad {

enum class Move { left, right, up, down };

/// Four actions with bindings, and a machine that logs their presses and releases.
struct Pad {
    using Edges = std::vector<std::string>;
    /// The amounts of left, right, up and down, in whole hundredths.
    using Amounts = std::array<long, 4>;
    using Readings = std::vector<Amounts>;

    costate::Task<> watch(Move move, std::string_view name) {
        for (;;) {
            const auto edge = co_await costate::race(input.pressed(move), input.released(move));
            edges.push_back(std::to_string(readings.size() + 1) +
                            (edge.index() == 0 ? " +" : " -") + std::string(name));
        }
    }

    costate::State watching() {
        co_await costate::all(watch(Move::left, "left"), watch(Move::right, "right"),
                              watch(Move::up, "up"), watch(Move::down, "down"));
    }

    void bind_stick(costate::sfml::JoystickStick stick = {}) {
        keys.bind(stick, Move::left, Move::right, Move::up, Move::down);
    }

    /// Handles `batch`, ticks, and notes the amounts.
    void tick(const std::vector<sf::Event>& batch = {}) {
        for (const sf::Event& event : batch)
            keys.handle(event);
        scheduler.tick(std::chrono::milliseconds{10});
        const auto read = [&](Move move) { return std::lround(input.value(move) * 100); };
        readings.push_back({read(Move::left), read(Move::right), read(Move::up), read(Move::down)});
    }

    costate::Scheduler scheduler;
    costate::Input<Move> input{scheduler};
    costate::sfml::Bindings<Move> keys{input};
    /// Each begins with the number of its tick, counted from 1.
    Edges edges;
    Readings readings;
    costate::Machine machine = scheduler.spawn(watching());
};

} // namespace pad
