#pragma once

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Says which invariant of docs/architecture.md a machine breaks as its runner ends, or is null.
/// It passes over a tree of more than a few hundred nodes, so that checks do not add up to n².
const char* find_broken_invariant(const SchedulerData& scheduler,
                                  const MachineData& machine) noexcept;

[[noreturn]] void abort_for_invariant(const char* problem) noexcept;

/// Aborts if an invariant is broken, in a build with COSTATE_CHECK_INVARIANTS.
inline void check_invariants([[maybe_unused]] const SchedulerData& scheduler,
                             [[maybe_unused]] const MachineData& machine) noexcept {
#ifdef COSTATE_CHECK_INVARIANTS
    if (const char* problem = find_broken_invariant(scheduler, machine))
        abort_for_invariant(problem);
#endif
}

} // namespace costate::detail
