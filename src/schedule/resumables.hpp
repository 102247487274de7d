#pragma once

// Which machine a resumable's body belongs to.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Moves the body to the list of `record`.
void enrol(Core& core, Record& record, Body& body);

/// A body of the machine whose `Resumable` has been destroyed while a wait still has its child.
Body* find_abandoned(const Record& record) noexcept;

} // namespace costate::detail
