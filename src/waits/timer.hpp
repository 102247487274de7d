#pragma once

// What a tween shares with a plain duration.

#include "waits/wait_type.hpp"

namespace costate::detail {

void check_length(Timer& timer);
bool begin_timer(SchedulerData& scheduler, MachineData& machine, Wait& wait);
void freeze_timer(const SchedulerData& scheduler, const MachineData& machine, Wait& wait) noexcept;
WaitDescription describe_timer(const MachineData& machine, const Wait& wait);

} // namespace costate::detail
