#pragma once

// How a history forgets the laps of a loop.
//
// If a frame comes out of a wait with the plain locals that it had when it came out of that wait
// before, a replay can go from the first time straight to the second.

#include "saves/record/plain_locals.hpp"
#include "saves/saves_data.hpp"

#include <cstdint>

namespace costate::detail {

/// A place on a history's tape, and the history's counts there.
struct TapeMark {
    std::uint32_t offset;
    std::uint32_t last_checkpoint;
    std::uint32_t waits;
    std::uint32_t answers;
};

/// Forgets all from `mark` on, and any flaw.
void cut_history(History& history, const TapeMark& mark) noexcept;

/// The same at two waits only if a replay could not tell them apart.
std::uint64_t hash_of_lap(const SavesData& saves, Frame& frame, const PlainLocals& locals) noexcept;

/// Notes that the latest wait on the tape has ended with that hash.
void add_arrival(History& history, std::uint64_t lap);

/// Cuts the history back to an earlier arrival with that hash, if that is safe. Returns whether it
/// has.
bool fold_laps(SavesData& saves, Frame& frame, const PlainLocals& locals, std::uint64_t lap);

/// Whether two of its arrivals are alike.
bool has_repeated_lap(const History& history);

} // namespace costate::detail
