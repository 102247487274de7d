#pragma once

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

// Each stops machines newest first.

/// Ends a scheduler whose `Scheduler` is being destroyed, and all its machines.
void close_scheduler(SchedulerData& scheduler) noexcept;
void stop_detached(SchedulerData& scheduler) noexcept;

} // namespace costate::detail
