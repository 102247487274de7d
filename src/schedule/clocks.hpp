#pragma once

// Changes to a machine's own time. Its runner then acts on them.

#include "machine/time_groups.hpp"
#include "schedule/scheduler_data.hpp"

#include <cmath>

namespace costate::detail {

/// Allocates what a machine needs before its time can differ from its scheduler's.
inline Extras& need_own_clock(MachineData& machine) {
    if (machine.page)
        machine.page->need_speeds(Arena::of(&machine));
    return machine.need_extras();
}

inline void check_speed(double speed) {
    if (!(speed >= 0) || std::isinf(speed)) {
        refuse("set_speed was given a speed that is negative, infinite or not a number (NaN). Pass "
               "zero or more");
    }
}

/// Brings its speed and its group's pause up to date. Returns whether either has changed.
inline bool update_clock(MachineData& machine) noexcept {
    Extras& extras = *machine.extras;
    const bool paused = is_paused_by_group(machine);
    const bool pause_changed = std::exchange(extras.membership.paused, paused) != paused;
    const double speed = combined_speed(extras);
    if (speed == extras.clock.speed())
        return pause_changed;
    extras.clock.set_speed(scheduler_of(&machine).instant, speed);
    machine.requested.retime = true;
    if (machine.page)
        (*machine.page->speeds)[machine.slot] = speed;
    return true;
}

} // namespace costate::detail
