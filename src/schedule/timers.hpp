#pragma once

// How a leaf that waits for a deadline enrols itself with the scheduler's alarms.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// When a deadline of a machine with `Extras` comes. The alarms of one that is being skipped share
/// a time that is before all others, so they are first, in the order of their deadlines.
inline Duration alarm_time(const Extras& extras, Duration deadline) noexcept {
    if (extras.skip_depth > 0 && deadline != endless) [[unlikely]]
        return -Duration{extras.skip_depth};
    return extras.clock.when(deadline);
}

/// `timer.end` is its deadline in the machine's time.
COSTATE_INLINE void enrol_timer(SchedulerData& scheduler, MachineData& machine, Timer& timer) {
    const Duration time = machine.extras ? alarm_time(*machine.extras, timer.end) : timer.end;
    if (time == endless)
        return;
    scheduler.alarms.add(scheduler, {time, machine.id, &machine, &timer});
    timer.enrolled |= with_alarms;
    if (time <= scheduler.tick_end + slack && scheduler.step == Step::timers)
        machine.requested.count_timers = true;
}

inline void withdraw_timer(SchedulerData& scheduler, Timer& timer) noexcept {
    if (timer.enrolled & with_alarms)
        scheduler.alarms.remove(timer.alarm);
    timer.enrolled &= static_cast<std::uint8_t>(~with_alarms);
}

} // namespace costate::detail
