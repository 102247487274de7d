#pragma once

// The limits on runaways, and the error that ends one.

#include "base/errors.hpp"

#include <costate/detail/limits.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace costate::detail {

/// How deep `spawn`, `go`, `push` and `resume` may nest, when each is called by code that the
/// previous one ran.
inline constexpr std::size_t deepest_calls = 64;

/// How many frames `fast_forward` passes in a second, and at most in one call.
inline constexpr int skipped_frame_rate = 60;
inline constexpr std::size_t most_skipped_frames = std::size_t{skipped_frame_rate} * 60 * 60;

/// How many of a runaway's last steps are searched for a cycle to show in the error.
inline constexpr std::size_t steps_shown = 64;

/// How many tasks, deferred functions or spawns may follow each other in one instant.
constexpr std::size_t most_in_a_row(const Limits& limits) noexcept {
    return std::max(limits.events, limits.instant_steps);
}

/// Whether to stop a chain of deferred functions or spawns that create more of themselves in one
/// instant. `generation` is how deep the chain is, and `count` is its total so far.
constexpr bool is_endless_chain(std::size_t generation, std::size_t count,
                                const Limits& limits) noexcept {
    // The total matters too, since a chain that doubles would fill memory within few generations.
    return generation > std::max(deepest_calls, limits.instant_steps) ||
           (generation > 2 && count > most_in_a_row(limits));
}

/// What there has been too much of.
enum class Runaway : std::uint8_t {
    steps,
    tasks,
    deferring,
    spawning,
    ending,
    nesting,
    pushing,
    calls,
    events,
    timers,
    keeping,
    freeing,
    frames,
};

/// For `Runaway::steps`, the error shows the cycle in `last_steps`.
[[noreturn]] void raise_runaway(const Site& site, Runaway runaway, const Limits& limits,
                                std::span<const Site> last_steps = {});

} // namespace costate::detail
