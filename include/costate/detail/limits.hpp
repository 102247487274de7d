#pragma once

#include <costate/detail/config.hpp>

#include <cstddef>

namespace costate::detail {

/// Limits that keep a runaway machine from hanging the game. A machine that exceeds one is
/// stopped with an `Error`.
struct Limits {
    /// Transitions, and waits that end at once, with no real wait between.
    std::size_t instant_steps = 100'000;
    /// Nested coroutines, or pushes.
    std::size_t depth = 1'000;
    /// Events sent by states in one instant, or timers of one machine ending in one tick.
    std::size_t events = 10'000'000;
};

} // namespace costate::detail
