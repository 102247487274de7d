#pragma once

// A tick, and the passes that its steps are made of.

#include "run/runner.hpp"

namespace costate::detail {

/// Calls what has been posted, as if between two ticks.
void run_posts(SchedulerData& scheduler) noexcept;

/// Runs the five steps of a tick that ends at `end`. The caller holds a `CallScope`.
void run_tick(SchedulerData& scheduler, Duration end) noexcept;

/// Runs only the first two, with no time passing. The caller holds a `CallScope`.
void run_flush(SchedulerData& scheduler) noexcept;

/// Calls all the polls of a lane, in spawn order and then argument order. A machine is not touched
/// unless one of its polls ends a wait or calls into the scheduler.
void sweep_lane(SchedulerData& scheduler, Runner& runner, Lane lane) noexcept;

/// Delivers the queued events one at a time, those sent meanwhile too. Returns whether there were
/// any.
bool deliver_events(SchedulerData& scheduler, Runner& runner) noexcept;

} // namespace costate::detail
