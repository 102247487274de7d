#pragma once

// The check that a machine does not outlive a local of the code that started it.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

bool note_loans_of_caller(SchedulerData& scheduler, MachineData& borrower, const Frame& state);

/// Notes which locals of the running machines `state` borrows, as it is given to `borrower`.
/// Returns false if one will have gone before the state can start.
inline bool note_loans(SchedulerData& scheduler, MachineData& borrower, const Frame& state) {
    return !scheduler.active || state.borrows->count == 0 ||
           note_loans_of_caller(scheduler, borrower, state);
}

} // namespace costate::detail
