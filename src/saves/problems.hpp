#pragma once

// The wording of what a save or a load reports.

#include "machine/history.hpp"
#include "machine/machine_data.hpp"

#include <costate/saves.hpp>

#include <string>
#include <string_view>

namespace costate::detail {

inline constexpr std::string_view loop_fix =
    "In place of the loop, have the state yield itself, with what it carries as arguments";

/// A problem at the latest wait of `frame`. `machine` may be null.
SaveProblem problem_at(const MachineData* machine, Frame& frame, SaveProblem::Kind kind,
                       std::string text);

/// A divergence that is at no frame. `machine` and `state` may be empty.
SaveProblem divergence(std::string_view machine, std::string_view state, std::string text);

/// That of a history with a flaw. `detail` says which value could not be saved, if that is known.
SaveProblem problem_of_flaw(const MachineData* machine, Frame& frame, Flaw flaw,
                            std::string_view detail = {});

/// The cause of an error, for a game that allows no restarts.
std::string describe_refusal(const SaveProblem& problem);

/// Each throws an `Error`. The `cause` ends with the fix.
[[noreturn]] void refuse_save(std::string_view cause);
[[noreturn]] void refuse_load(std::string_view cause);

/// As in `'fuse' (bomb.cpp:12)`.
std::string describe_frame(const Frame& frame);

} // namespace costate::detail
