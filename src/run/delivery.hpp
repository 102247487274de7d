#pragma once

#include "run/runner.hpp"

namespace costate::detail {

/// Delivers the queued events one at a time, those sent meanwhile too. Returns whether there were
/// any.
bool deliver_events(SchedulerData& scheduler, Runner& runner) noexcept;

} // namespace costate::detail
