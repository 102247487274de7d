#pragma once

// What a guard does and asks, whichever contender drives it.

#include "world.hpp"

namespace bench {

inline constexpr Micros turn_length = 500'000;
inline constexpr Micros break_length = 2'000'000;
inline constexpr std::uint32_t ticks_per_shift = 1024;

inline void march(Agent& agent, float dt) {
    agent.position.x += agent.velocity.x * dt;
}

inline bool at_the_edge(const Agent& agent) {
    return (agent.position.x > field_size && agent.velocity.x > 0) ||
           (agent.position.x < 0 && agent.velocity.x < 0);
}

inline void turn_round(Agent& agent) {
    agent.velocity.x = -agent.velocity.x;
}

inline bool shift_is_over(const Agent& agent, const World& world) {
    return (world.ticks + phase_of(agent, 0)) % ticks_per_shift == 0;
}

} // namespace bench
