#pragma once

// Checks for references that would dangle. They see only coroutines built without NDEBUG.

#include "machine/machine_data.hpp"

#include <costate/detail/frame.hpp>

namespace costate::detail {

/// Raises an error if a parameter of `successor` refers into `ending` or a frame below it.
/// `hands_over` says that what `ending` keeps for its successors lives on.
void check_successor(Frame& successor, Frame& ending, bool hands_over);

/// Whether a state of the machine refers to an object that holds the address `from` but not `to`.
bool refers_to_former_owner(const MachineData& machine, const void* from, const void* to) noexcept;

} // namespace costate::detail
