#pragma once

// Machines with a given number of polled waits, spread over a given number of nested states.
// Each condition holds once in a long while. The machine then starts again in the next tick.

#include "crowd.hpp"

#include <array>
#include <cstddef>
#include <memory>

namespace bench {

/// A machine with n waits has the first n of these, counting from its innermost state.
enum class Spelling : std::size_t {
    on_until,
    each_frame,
    until_with_large_capture,
    mutable_each_frame,
    until_in_task,
    until,
    each_frame_in_task,
    on_task,
};

inline constexpr std::size_t most_waits = 8;
inline constexpr std::size_t most_levels = 6;

struct Shape {
    std::size_t waits;
    std::size_t depth;

    /// The number of the first wait of a level. Level 0 is the innermost, and always has one.
    [[nodiscard]] constexpr std::size_t first_wait(std::size_t level) const {
        return ((level * waits) + depth - 1) / depth;
    }

    [[nodiscard]] constexpr std::size_t waits_at(std::size_t level) const {
        return first_wait(level + 1) - first_wait(level);
    }

    /// Its place in `shapes`.
    [[nodiscard]] constexpr std::size_t index() const {
        return ((waits - 1) * most_levels) + depth - 1;
    }
};

inline constexpr auto shapes = [] {
    std::array<Shape, most_waits * most_levels> all{};
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = {(index / most_levels) + 1, (index % most_levels) + 1};
    return all;
}();

/// The condition of a wait.
template <Spelling Wait>
bool is_due(const Agent& agent, const World& world) {
    constexpr std::uint32_t period = 8192;
    constexpr auto number = static_cast<std::uint32_t>(Wait);
    return (world.ticks + phase_of(agent, number % 3) + (number * 1000)) % period == 0;
}

std::unique_ptr<Crowd> costate_waiters(Shape shape, World& world);
std::unique_ptr<Crowd> virtual_waiters(Shape shape, World& world);

} // namespace bench
