#pragma once

// Checks for references that would dangle.

#include "machine/frames.hpp"
#include "machine/machine_data.hpp"

#include <span>

namespace costate::detail {

/// The addresses that the frame's parameters refer or point to. Some may be null.
inline std::span<const volatile void* const> borrowed_by(const Frame& frame) noexcept {
    return {reinterpret_cast<const volatile void* const*>(&frame + 1), frame.borrows->count};
}

/// False if `successor` is sure to refer to nothing that ends with `state`.
COSTATE_INLINE bool may_dangle(const Frame& successor, Frame& state) noexcept {
    if (state.progress == Progress::waiting || state.kept || state.on_heap ||
        successor.borrows->has_unseen_closure) [[unlikely]]
        return true;
    const Referent locals{&state, Arena::size_of(&state) - 2 * sizeof(void*)};
    for (const volatile void* address : borrowed_by(successor)) {
        if (lies_in(address, locals)) [[unlikely]]
            return true;
    }
    return false;
}

/// Raises an error if a parameter of `successor` refers into `ending` or a frame below it.
/// `hands_over` says that what `ending` keeps for its successors lives on.
void check_successor(Frame& successor, Frame& ending, bool hands_over);

/// Whether the frame is of a lambda with captures, and does not keep that lambda alive.
bool is_of_called_lambda(const Frame& frame) noexcept;

/// Whether the frame has a parameter that refers into `storage`.
bool refers_into(const Frame& frame, const Referent& storage) noexcept;

/// An address in `storage` that a state or task of the machine borrows, or null.
const volatile void* find_borrowed(const MachineData& machine, const Referent& storage) noexcept;

/// Whether a state of the machine refers to an object that holds the address `from` but not `to`.
bool refers_to_former_owner(const MachineData& machine, const void* from, const void* to) noexcept;

/// The same for a machine that is known to have moved, and the `Machine` at `left`.
inline bool has_left_owner(const MachineData& machine, const void* left) noexcept {
    return left && !machine.detached &&
           refers_to_former_owner(machine, left, machine.extras->whereabouts.handle);
}

} // namespace costate::detail
