#pragma once

#include "schedule/scheduler_data.hpp"

#include <algorithm>
#include <limits>

namespace costate::detail {

/// How far a waiting tween has come. Exactly 1 is kept for its end.
inline float progress_of(const SchedulerData& scheduler, const MachineData& machine,
                         const Timer& tween) noexcept {
    constexpr float almost_one = 1 - std::numeric_limits<float>::epsilon() / 2;
    const Duration left = std::clamp(tween.end - reading(scheduler, machine), {}, tween.length);
    const double progress = static_cast<double>((tween.length - left).count()) /
                            static_cast<double>(tween.length.count());
    return std::min(static_cast<float>(progress), almost_one);
}

} // namespace costate::detail
