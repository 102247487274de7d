#pragma once

// The check that a state's owner has not moved. A machine that leaves an object which its states
// refer to leaves a trace in the `Machine` that it was in. That object may well live on, so the
// machine is stopped only if that `Machine` is destroyed or given another owner's machine.

#include "machine/machine_data.hpp"

namespace costate::detail {

/// The machine has moved between the `Machine`s at these addresses. Returns the trace that it
/// leaves, or null.
void* note_move(MachineData& machine, void* from, const void* to) noexcept;

/// Takes the trace out of the `Machine` at `handle`, if it has one, and returns its machine.
MachinePin take_trace(void*& slot, const void* handle) noexcept;

/// The `Machine` at `handle`, which `departed` had left, is being destroyed.
void check_destroyed(MachineData& departed, const void* handle) noexcept;

/// It is being assigned the `Machine` at `from`, whose machine `arrived` may be null.
void check_replaced(MachineData& departed, const void* handle, const MachineData* arrived,
                    const void* from) noexcept;

} // namespace costate::detail
