#pragma once

// Moves a running game from one build of its states to another.

#include "saves/saves_data.hpp"

#include <costate/live.hpp>

#include <string>

namespace costate::detail::live {

struct Swap {
    enum class Outcome { done, save_refused, load_refused };

    Outcome outcome;
    /// The cause of a refusal. Else a summary, and a line for each state.
    std::string text;
};

/// Lists them in place of those of any earlier module.
void list_states(SavesData& saves, const LiveStates& states);

/// Unless it is done, the game is left in `old`, where it was.
Swap swap_states(Saves& saves, const LiveStates& old, const LiveStates& next);

/// Whether the `Saves` and its scheduler are both still there.
bool is_open(const SavesData& saves) noexcept;

/// The message of the exception that is being handled.
std::string current_cause();

} // namespace costate::detail::live
