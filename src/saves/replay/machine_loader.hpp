#pragma once

// Gives the scheduler and its machines what a save has for them, apart from their states. `others`
// are the machines that the save does not have, and that stay.

#include "saves/replay/bindings.hpp"

#include <span>
#include <unordered_set>

namespace costate::detail {

/// Sets the scheduler's time, and makes the save's machines, with no states.
void restore_machines(LoadBindings& bindings, std::span<const MachinePin> others);

/// Comes after the replay. Restores each machine's group and clock, and enrols its waits. One that
/// has new waits is left for a runner to take up.
void rejoin_machines(LoadBindings& bindings, std::span<const MachinePin> others,
                     const std::unordered_set<const MachineData*>& with_new_waits);

/// For a reload, which must not free a machine: passes each `Hold` that is still on one of the
/// `old` machines, and so is no part of the save, to the machine with its id.
void pass_on_holds(const LoadBindings& bindings, std::span<const MachinePin> old);

} // namespace costate::detail
