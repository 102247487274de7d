#pragma once

// Which machine a resumable's body belongs to.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Moves the body to the list of `machine`.
void enrol(SchedulerData& scheduler, MachineData& machine, ResumableChild& child);

/// A body of the machine whose `Resumable` has been destroyed while a wait still has its child.
ResumableChild* find_abandoned(const MachineData& machine) noexcept;

} // namespace costate::detail
