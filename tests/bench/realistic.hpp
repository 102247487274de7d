#pragma once

// The crowds of the realistic workloads. Each has a costate version and a State-pattern version.

#include "crowd.hpp"

#include <memory>

namespace bench {

using RealisticCrowdMaker = std::unique_ptr<Crowd>(World&);

/// Walks until the player is near or the field ends, and then stands for a time.
RealisticCrowdMaker costate_guards, virtual_guards;
/// A guard under a parent that has a condition and an update of its own.
RealisticCrowdMaker costate_nested_guards, virtual_nested_guards;
/// One tween after another.
RealisticCrowdMaker costate_sliders, virtual_sliders;
/// Moves in every tick, at `slow_speed`.
RealisticCrowdMaker costate_slowed_movers, virtual_slowed_movers;
/// The same, with the speed set on a `TimeGroup` that they are all in.
RealisticCrowdMaker costate_grouped_movers;
/// Waits for the next frame, and changes state. The State pattern's version is that of `churn`.
RealisticCrowdMaker costate_flippers;
/// The `spawn` workload, with each state made before it is spawned.
RealisticCrowdMaker costate_state_spawners;

template <CrowdMaker* Make, Workload Work>
std::unique_ptr<Crowd> crowd_for(World& world) {
    return Make(Work, world);
}

inline constexpr float slow_speed = 0.5F;

} // namespace bench
