#pragma once

#include "schedule/scheduler_data.hpp"
#include "waits/tween.hpp"

namespace costate::detail {

/// Calls all the polls of a lane, in spawn order and then argument order. A machine is not touched
/// unless one of its polls ends a wait or calls into the scheduler.
void sweep_lane(SchedulerData& scheduler, Lane lane) noexcept;

/// What the lane passes to the poll of `leaf`.
inline float argument_for(const SchedulerData& scheduler, Lane lane, const MachineData& machine,
                          const Wait& leaf) noexcept {
    if (lane == tween_lane)
        return progress_of(scheduler, machine, static_cast<const Timer&>(leaf));
    return static_cast<float>(scheduler.dt_seconds * machine.speed());
}

} // namespace costate::detail
