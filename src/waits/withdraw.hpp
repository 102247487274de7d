#pragma once

#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

namespace costate::detail {

/// Undoes whatever a leaf has enrolled itself with, as it ends, is cancelled or is frozen.
COSTATE_INLINE void withdraw(SchedulerData& scheduler, MachineData& machine, Wait& leaf) noexcept {
    const std::uint8_t enrolled = leaf.enrolled;
    if (enrolled == 0)
        return;
    if (enrolled & with_any_lane)
        table_of(machine, leaf).erase(machine.slot, leaf);
    // A leaf is with at most one of a channel, the alarms and its own object. If it is with neither
    // of the first two and has no poll, it must be with the last.
    if (enrolled & with_channel)
        leave_list(static_cast<Listener&>(leaf));
    else if (enrolled & with_alarms)
        scheduler.alarms.remove(static_cast<Timer&>(leaf).alarm);
    else if (!(enrolled & with_any_lane)) [[unlikely]]
        type_of(leaf).withdraw(leaf);
    leaf.enrolled = 0;
}

} // namespace costate::detail
