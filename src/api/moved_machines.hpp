#pragma once

// The check that a state's owner has not moved. A `Machine` that leaves an object which its state
// refers to may be on its way back, as in a swap. So it is only suspected at first, and is stopped
// if the place that it left is destroyed, or if a tick begins, while it is still away.

#include "schedule/call_scope.hpp"

namespace costate::detail {

/// The machine's handle has moved between these addresses.
void check_move(MachineData& machine, const void* from, const void* to) noexcept;

/// An empty handle at this address is being destroyed.
void stop_machines_moved_from(const void* address) noexcept;
void stop_moved_machines(const CallScope& scope) noexcept;

/// For a machine that is being destroyed or detached, and for all in an arena that is being
/// restored.
void forget_move(MachineData& machine) noexcept;
void forget_moves(SchedulerData& scheduler) noexcept;

} // namespace costate::detail
