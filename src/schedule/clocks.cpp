#include "schedule/clocks.hpp"

namespace costate::detail {

bool update_clock(MachineData& machine) noexcept {
    Extras& extras = *machine.extras;
    const SchedulerData& scheduler = scheduler_of(&machine);
    const Standstill standstill = standstill_by_group(machine);
    const bool has_changed = std::exchange(extras.membership.standstill, standstill) != standstill;
    const double speed = combined_speed(extras);
    if (!machine.page) {
        // No runner stops the clock of one that has been destroyed. A load sets it at its end.
        if ((has_changed || speed != extras.clock.speed()) && !scheduler.is_rebuilding()) {
            extras.clock.set_speed(scheduler.instant, speed);
            extras.clock.set_stopped(scheduler.instant, standstill != Standstill::none);
        }
        return false;
    }
    if (speed == extras.clock.speed())
        return has_changed;
    extras.clock.set_speed(scheduler.instant, speed);
    machine.requested.retime = true;
    (*machine.page->speeds)[machine.slot] = speed;
    return true;
}

void retire_clock(SchedulerData& scheduler, MachineData& machine) noexcept {
    Extras& extras = *machine.extras;
    while (TimeGroupHold* hold = extras.taken_holds) {
        leave_any_list(*hold);
        hold->taker = nullptr;
        if (!hold->group)
            continue;
        unlist_hold(*hold);
        list_hold(*hold);
        // A machine of no group had no fellows to exempt.
        if (machine.group() && !find_twin(*hold)) {
            for_each_member(*hold->group, [&](MachineData& member) {
                if (update_clock(member))
                    run_as_chore(scheduler, member);
            });
        }
    }
    extras.own_speed = 1;
    extras.membership.standstill = standstill_by_group(machine);
    extras.clock.set_speed(scheduler.instant, combined_speed(extras));
    extras.clock.set_stopped(scheduler.instant, extras.membership.standstill != Standstill::none);
    if (scheduler.ownership.recorded) [[unlikely]] {
        extras.ended.machine = &machine;
        push_front(scheduler.ended_machines, extras.ended);
    }
}

} // namespace costate::detail
