#pragma once

#include "saves/format.hpp"
#include "saves/names.hpp"
#include "saves/record/recording.hpp"

#include <functional>
#include <vector>

namespace costate::detail {

/// As `Saves::save`, between ticks.
SaveResult write_save(const SavesData& saves, const NameTable& names);

/// As the two kinds of `Saves::load`, between ticks.
std::vector<SaveProblem> load_fields(SavesData& saves, const Json& doc);
std::vector<SaveProblem> load_by_hand(SavesData& saves, const Json& doc, const NameTable& names,
                                      const std::function<void()>& restore_data);

} // namespace costate::detail
