#pragma once

// Finds the parts of a history's tape. Each needs a frame that has started.

#include "saves/record/tape_format.hpp"

#include <variant>

namespace costate::detail {

/// A reader at the value of its first argument, and one at its first entry.
TapeReader arguments_of(const Frame& frame) noexcept;
TapeReader entries_of(const Frame& frame) noexcept;

using EntryHeader = std::variant<std::monostate, WaitHeader, AnswerHeader>;

/// Passes over an entry. Gives its header if it is a wait or an answer.
EntryHeader take_entry(TapeReader& tape);

} // namespace costate::detail
