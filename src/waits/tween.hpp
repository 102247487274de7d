#pragma once

#include <costate/detail/wait_for.hpp>

#include <algorithm>
#include <limits>

namespace costate::detail {

/// How far a waiting tween has come, when its machine's time is `now`. Exactly 1 is kept for its
/// end.
inline float progress_of(const Timer& tween, Duration now) noexcept {
    constexpr float almost_one = 1 - std::numeric_limits<float>::epsilon() / 2;
    const Duration passed = tween.length - (tween.end - now);
    const double progress =
        static_cast<double>(passed.count()) / static_cast<double>(tween.length.count());
    return progress < 0 ? 0 : std::min(static_cast<float>(progress), almost_one);
}

} // namespace costate::detail
