#pragma once

// Has a replayed tree wait again. Unlike a thaw, this ends no wait and runs no user code.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Whether all of the tree can simply go on waiting. If not, it has work left for a runner.
bool can_rejoin(const SchedulerData& scheduler, Frame& root) noexcept;

void rejoin(SchedulerData& scheduler, MachineData& machine);

/// Fits its leaves to what the load has made, even if they stay frozen.
void settle_leaves(Frame& root) noexcept;

} // namespace costate::detail
