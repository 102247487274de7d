#pragma once

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Runs the five steps of a tick that ends at `end`. The caller holds an `Entry`.
void run_tick(Core& core, Duration end) noexcept;

} // namespace costate::detail
