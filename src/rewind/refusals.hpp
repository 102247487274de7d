#pragma once

#include "schedule/scheduler_data.hpp"

#include <costate/detail/visitor.hpp>

#include <string_view>

namespace costate::detail {

/// Raises an error, which starts with `call`, if copying the arena would not capture all of the
/// scheduler or would copy the ownership of something outside it.
void refuse_unless_rewindable(SchedulerData& scheduler, std::string_view call,
                              const Census* at_snapshot = nullptr);

} // namespace costate::detail
