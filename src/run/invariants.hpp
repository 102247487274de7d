#pragma once

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Says which invariant of docs/architecture.md a machine breaks as its runner ends, or is null.
/// It passes over a tree of more than a few hundred nodes, so that checks do not add up to n².
const char* find_broken_invariant(const SchedulerData& scheduler,
                                  const MachineData& machine) noexcept;

/// Aborts if there is one. Each runner calls it in a build with COSTATE_CHECK_INVARIANTS.
void check_invariants(const SchedulerData& scheduler, const MachineData& machine) noexcept;

} // namespace costate::detail
