#pragma once

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Calls what has been posted, as if between two ticks.
void run_posts(SchedulerData& scheduler) noexcept;

/// Runs the five steps of a tick that ends at `end`. The caller holds a `CallScope`.
void run_tick(SchedulerData& scheduler, Duration end) noexcept;

} // namespace costate::detail
