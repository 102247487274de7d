#pragma once

#include "saves/write/data_writer.hpp"

#include <vector>

namespace costate::detail {

/// Turns a frame, its history and all below it into JSON. `data` and `machine` may be null.
/// `is_remade` says that a replay of another frame makes this one, so that it need not be listed.
/// Refuses a frame that no load could make.
Json write_tree(ValueWriter& values, const DataWriter* data, const MachineData* machine,
                Frame& root, bool is_remade, std::vector<SaveProblem>& problems);

} // namespace costate::detail
