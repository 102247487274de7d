#pragma once

// Finds the parts of a history's tape. Each needs a frame that has started.

#include "saves/record/tape_format.hpp"

#include <vector>

namespace costate::detail {

/// A reader at the value of its first argument, and one at its first entry.
TapeReader arguments_of(const Frame& frame) noexcept;
TapeReader entries_of(const Frame& frame) noexcept;

/// The line of each wait that it remembers, in order.
std::vector<int> lines_of_waits(const Frame& frame);

} // namespace costate::detail
