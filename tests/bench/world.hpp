#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

/// Time as the hand-written machines keep it: as cheap as a float, and exact, so that every
/// contender makes the same transitions in the same ticks.
using Micros = std::int32_t;

// Every length is even, so no deadline falls in the microsecond of grace after a tick.
inline constexpr Micros tick_length = 16'666;
inline constexpr Micros snap_length = 500'000;
inline constexpr Micros chew_length = 3'000'000;
inline constexpr Micros patrol_length = 5'000'000;
inline constexpr Micros rest_length = 1'000'000;
inline constexpr float tick_seconds = tick_length / 1e6F;
inline constexpr float reach = 2;
inline constexpr float field_size = 20;

/// What a state adds to its agent's `work`. They differ, so that a wrong state shows in the sum.
namespace worth {
inline constexpr std::uint32_t first = 1;
inline constexpr std::uint32_t second = 100;
inline constexpr std::uint32_t third = 10'000;
inline constexpr std::uint32_t step = 7;
} // namespace worth

struct Point {
    float x = 0;
    float y = 0;
};

/// The game data of one agent. Every contender drives the same array of these.
struct Agent {
    Point position;
    Point velocity;
    std::array<Micros, 3> lengths{};
    std::uint32_t work = 0;
};

inline bool in_reach(const Agent& agent, const Point& player) {
    const float dx = agent.position.x - player.x;
    const float dy = agent.position.y - player.y;
    return (dx * dx) + (dy * dy) < reach * reach;
}

/// Which of its two states a churning agent starts in.
inline bool starts_with_ping(const Agent& agent) {
    return agent.lengths[0] < agent.lengths[1];
}

/// A number of ticks that sets an agent apart from the others. It has one for each of its lengths.
inline std::uint32_t phase_of(const Agent& agent, std::size_t which) {
    // A length is a multiple of 1,000, so its three lowest bits say nothing. The phase is odd,
    // so that nothing is due before the first tick.
    return (static_cast<std::uint32_t>(agent.lengths[which]) / 8) | 1U;
}

inline void slide(Agent& agent, float progress) {
    agent.position.x = agent.velocity.x * progress;
}

inline void fly(Agent& agent, float dt) {
    agent.position.x += agent.velocity.x * dt;
    agent.position.y += agent.velocity.y * dt;
}

/// Agents scattered over a field, each with state lengths of its own, and a player who sweeps it.
struct World {
    explicit World(std::size_t count);

    /// Counts a tick and moves the player.
    void advance();

    /// The sum of the agents' work and positions.
    [[nodiscard]] double checksum() const;

    std::vector<Agent> agents;
    Point player{-100, -100};
    std::uint32_t ticks = 0;
};

} // namespace bench
