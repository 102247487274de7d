#pragma once

#include "saves/names.hpp"
#include "saves/record/recording.hpp"

namespace costate::detail {

/// As `Saves::save`, between ticks.
SaveResult write_save(const SavesData& saves, const NameTable& names);

} // namespace costate::detail
