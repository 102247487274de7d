#pragma once

// The errors that end runaways.

#include "base/errors.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

namespace costate::detail {

/// As in `Scheduler::Limits`.
struct Limits {
    std::size_t instant_steps = 0;
    std::size_t depth = 0;
    std::size_t events = 0;
};

/// How deep `spawn`, `go`, `push` and `resume` may nest, when each is called by code that the
/// previous one ran.
inline constexpr std::size_t deepest_calls = 64;

/// How many of a runaway's last steps are searched for a cycle to show in the error.
inline constexpr std::size_t steps_shown = 64;

/// Whether to stop a chain of deferred functions or spawns that create more of themselves in one
/// instant. `generation` is how deep the chain is, and `count` is its total so far.
constexpr bool is_endless_chain(std::size_t generation, std::size_t count,
                                const Limits& limits) noexcept {
    // The total matters too, since a chain that doubles would fill memory within few generations.
    return generation > std::max(deepest_calls, limits.instant_steps) ||
           (generation > 2 && count > std::max(limits.events, limits.instant_steps));
}

[[noreturn]] void raise_endless_deferring(std::size_t limit);
[[noreturn]] void raise_endless_spawning(const Site& site, std::size_t limit);
[[noreturn]] void raise_endless_ending(const Site& site, std::size_t limit);
[[noreturn]] void raise_too_many_tasks(const Site& site, std::size_t limit);
[[noreturn]] void raise_too_many_steps(std::span<const Site> last_steps, std::size_t limit);
[[noreturn]] void raise_nested_too_deep(const Site& site, std::size_t limit);
[[noreturn]] void raise_pushed_too_deep(const Site& site, std::size_t limit);
[[noreturn]] void raise_calls_too_deep(const Site& site);
[[noreturn]] void raise_too_many_events(const Site& site, std::size_t limit);
[[noreturn]] void raise_too_many_timers(const Site& site, std::size_t limit);

} // namespace costate::detail
