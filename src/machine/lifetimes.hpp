#pragma once

// Checks for references that would dangle.

#include "machine/frames.hpp"
#include "machine/machine_data.hpp"
#include "machine/tree.hpp"

#include <span>

namespace costate::detail {

/// The addresses that the frame's parameters refer or point to. Some may be null.
inline std::span<const volatile void* const> borrowed_by(const Frame& frame) noexcept {
    return {reinterpret_cast<const volatile void* const*>(&frame + 1), frame.borrows->count};
}

/// False if `successor` is sure to refer to no local of `state`, which is in an arena.
COSTATE_INLINE bool may_refer_to_locals(const Frame& successor, Frame& state) noexcept {
    const Referent locals{&state, Arena::size_of(&state) - 2 * sizeof(void*)};
    const auto borrowed = borrowed_by(successor);
    for (std::size_t left = borrowed.size(); left != 0; --left) {
        if (lies_in(borrowed[left - 1], locals)) [[unlikely]]
            return true;
    }
    return successor.borrows->has_unseen_closure;
}

/// False if `successor` is sure to refer to nothing that ends with `state`.
COSTATE_INLINE bool may_dangle(const MachineData& machine, const Frame& successor,
                               Frame& state) noexcept {
    if (state.kept || state.on_heap)
        return true;
    if (state.progress != Progress::waiting)
        return may_refer_to_locals(successor, state);
    // What the state was given is older than all that it runs, but for a resumable's child.
    if (machine.newest_child() || successor.borrows->has_unseen_closure)
        return true;
    const auto given = borrowed_by(state);
    const auto borrowed = borrowed_by(successor);
    if (borrowed.size() > given.size())
        return true;
    for (std::size_t index = 0; index < borrowed.size(); ++index) {
        if (borrowed[index] != given[index])
            return true;
    }
    return false;
}

/// Raises an error if a parameter of `successor` refers into `ending` or a frame below it.
/// `hands_over` says that what `ending` keeps for its successors lives on.
void check_successor(Frame& successor, Frame& ending, bool hands_over);

/// False for most frames that are not of a lambda with captures.
inline bool may_be_of_lambda(const Frame& frame) noexcept {
    return frame.borrows->count != 0 && frame.function[0] == 'o' && frame.borrows->sizes[0] != 0;
}

/// Whether the frame is of a lambda with captures, and does not keep that lambda alive.
bool is_of_called_lambda(const Frame& frame) noexcept;

/// Whether the frame has a parameter that refers into `storage`.
bool refers_into(const Frame& frame, const Referent& storage) noexcept;

/// An address in `storage` that a state or task of the machine borrows, or null.
const volatile void* find_borrowed(const MachineData& machine, const Referent& storage) noexcept;

/// Whether the frame refers to an object that holds the address `from` but not `to`.
COSTATE_INLINE bool refers_to_former_owner(const Frame& frame, const void* from,
                                           const void* to) noexcept {
    const std::size_t* size = frame.borrows->sizes;
    for (const volatile void* address : borrowed_by(frame)) {
        const Referent object{address, *size++};
        if (lies_in(from, object) && !lies_in(to, object))
            return true;
    }
    return false;
}

/// The same for any state of the machine.
bool refers_to_former_owner(const MachineData& machine, const void* from, const void* to) noexcept;

/// A quick test of the opposite, for a machine with one frame. False if it cannot tell.
COSTATE_INLINE bool is_sure_to_keep_owner(const MachineData& machine, const void* from,
                                          const void* to) noexcept {
    const Frame* root = machine.root;
    return root && !machine.extras && awaits_leaf(*root) &&
           !refers_to_former_owner(*root, from, to);
}

/// The same for a machine that is known to have moved, and the `Machine` at `left`.
inline bool has_left_owner(const MachineData& machine, const void* left) noexcept {
    return left && !machine.detached &&
           refers_to_former_owner(machine, left, machine.extras->whereabouts.handle);
}

} // namespace costate::detail
