#pragma once

#include <costate/detail/callback.hpp>

#include <algorithm>
#include <limits>
#include <optional>

namespace costate::detail {

/// Notes that a waiting tween is being called when its machine's time is `now`, and returns its
/// progress. That never goes back, and is exactly 1 only at its end.
inline float report_progress(Tween& tween, Duration now) noexcept {
    constexpr float almost_one = 1 - std::numeric_limits<float>::epsilon() / 2;
    const Duration passed = tween.length - (tween.end - now);
    tween.reported =
        std::clamp(passed, tween.reported, std::max(tween.reported, tween.length - Duration{1}));
    const double progress =
        static_cast<double>(tween.reported.count()) / static_cast<double>(tween.length.count());
    return std::min(static_cast<float>(progress), almost_one);
}

/// The same for one that is being brought up to `now` in the middle of a tick. That may be its end.
/// Gives nothing if no time has passed since its latest call.
inline std::optional<float> catch_up(Tween& tween, Duration now) noexcept {
    const Duration passed = tween.length - std::max(tween.end - now, Duration::zero());
    if (passed <= tween.reported)
        return std::nullopt;
    if (passed < tween.length)
        return report_progress(tween, now);
    tween.reported = tween.length;
    return 1.0F;
}

} // namespace costate::detail
