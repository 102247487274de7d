#pragma once

// Looks for what still points into a module.

#include "live/module.hpp"
#include "saves/saves_data.hpp"

#include <string_view>

namespace costate::detail::live {

/// Whether it has posted a function that is yet to be called.
bool has_posts(const SchedulerData& scheduler, const Module& module);

/// Whether the next tick may need it, for such a function or for a fault that it is to throw.
bool is_needed_by_tick(const SchedulerData& scheduler, const Module& module);

/// Says what points into it, of the scheduler's hooks, its arena and the game. Empty if nothing
/// does.
std::string_view find_holder(const SavesData& saves, const Module& module);

} // namespace costate::detail::live
