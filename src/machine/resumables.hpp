#pragma once

// Which machine a `Resumable`'s child belongs to.

#include "machine/machine_data.hpp"

namespace costate::detail {

/// Moves the child to the list of `machine`.
void move_to_machine(MachineData& machine, ResumableChild& child);
/// Puts it first among the children of the machine that it is in.
void make_newest(ResumableChild& child) noexcept;

/// A child of the machine whose `Resumable` has been destroyed while a wait still has it.
ResumableChild* find_abandoned(const MachineData& machine) noexcept;

/// Puts a child that no wait has below the wait on it.
inline void lend_child(ResumableCall& call) noexcept {
    call.child->waiter = &call;
    call.frame = std::exchange(call.child->frame, nullptr);
    call.frame->parent = &call;
}

/// Takes a child, if it has not finished, away from the wait on it.
void release_child(ResumableCall& call) noexcept;

/// Gives up a share. The last one frees the child.
void drop(ResumableChild& child) noexcept;

} // namespace costate::detail
