#pragma once

#include "run/runner.hpp"

namespace costate::detail {

/// Calls all the polls of a lane, in spawn order and then argument order. A machine is not touched
/// unless one of its polls ends a wait or calls into the scheduler.
void sweep_lane(SchedulerData& scheduler, Runner& runner, Lane lane) noexcept;

} // namespace costate::detail
