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

/// Brings its speed, and what its groups ask of it, up to date. Returns whether it has to act on
/// that.
bool update_clock(MachineData& machine) noexcept;

/// Adds the machine to a list that `Membership::next_affected` links, with a share. One that is in
/// such a list already will have its turn in that.
inline void list_affected(MachineData*& list, MachineData& machine) noexcept {
    if (!std::exchange(machine.extras->membership.is_affected, true))
        next_affected(machine) = std::exchange(list, share(&machine));
}

/// Has the machine act on a change once no machine's code is on the call stack.
inline void run_as_chore(SchedulerData& scheduler, MachineData& machine) noexcept {
    list_affected(scheduler.chores.freed, machine);
    scheduler.chores.any = true;
    scheduler.disturb_sweep();
}

/// For a machine with `Extras` that has just been destroyed. Its clock goes on in the time of its
/// group, and the holds that outlive it are nobody's.
void retire_clock(SchedulerData& scheduler, MachineData& machine) noexcept;

} // namespace costate::detail
