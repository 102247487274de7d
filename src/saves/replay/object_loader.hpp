#pragma once

// Gives the library's objects, and the queue of events, what a save has for them.

#include "objects/input/input_channel.hpp"
#include "saves/replay/bindings.hpp"
#include "saves/replay/value_reader.hpp"

#include <vector>

namespace costate::detail {

/// Restores those that are there. What it cannot goes in `problems`, unless that is null.
void restore_objects(LoadBindings& bindings, ValueReader& reader,
                     std::vector<SaveProblem>* problems);

/// Replaces all that is queued. It comes after the last `restore_objects`.
void restore_events(LoadBindings& bindings, ValueReader& reader,
                    std::vector<SaveProblem>& problems);

/// Reports the objects that have come out otherwise than the save says.
void report_mismatches(LoadBindings& bindings, ValueReader& reader,
                       std::vector<SaveProblem>& problems);

/// The keys that are held now on each named `Input`, with its number.
using HeldKeys = std::vector<std::pair<std::size_t, std::vector<HeldKey>>>;
HeldKeys find_held_keys(const LoadBindings& bindings);

/// Drops all the events that are queued.
void clear_events(SchedulerData& scheduler) noexcept;

} // namespace costate::detail
