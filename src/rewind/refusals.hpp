#pragma once

#include "rewind/heap_check.hpp"
#include "schedule/scheduler_data.hpp"

#include <string_view>

namespace costate::detail {

/// Raises an error, which starts with `call`, if copying the arena would not capture all of the
/// scheduler or would copy the ownership of something outside it. `check` may be null.
void refuse_unless_rewindable(SchedulerData& scheduler, HeapCheck* check, std::string_view call);

} // namespace costate::detail
