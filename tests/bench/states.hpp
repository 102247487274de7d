#pragma once

// The workloads as costate states.

#include "world.hpp"

#include <costate/costate.hpp>

namespace bench {

inline constexpr std::chrono::microseconds frame_time{tick_length};

costate::State graze(Agent& agent);
costate::State open(Agent& agent, const Point& player);
costate::State snap(Agent& agent, const Point& player);
costate::State chew(Agent& agent, const Point& player);
costate::State marching(Agent& agent, const World& world);
costate::State flying(Agent& agent);
costate::State flying_in_a_loop(Agent& agent);
costate::State ping(Agent& agent);
costate::State pong(Agent& agent);
costate::State patrol(Agent& agent, const Point& player);
costate::State listening(Agent& agent, costate::Signal<std::uint32_t>& alarm);

/// Gives the scheduler machines that sleep for longer than any measurement runs.
void spawn_hibernators(costate::Scheduler& scheduler, std::size_t count);

} // namespace bench
