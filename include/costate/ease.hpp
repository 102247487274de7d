#pragma once

// Curves from a tween's progress to how far it should look. Each gives exactly 0 at 0, and 1 at 1.
// An `in_` curve begins with its effect, an `out_` curve ends with it, and `in_out_` does both.

#include <costate/detail/config.hpp>

#include <cmath>
#include <numbers>

namespace costate {
namespace detail {

using Curve = float (*)(float) noexcept;

/// The curve turned half a turn about its middle.
constexpr float reversed(Curve curve, float t) noexcept {
    return 1 - curve(1 - t);
}

/// The curve in the first half, and reversed in the second.
constexpr float there_and_reversed(Curve curve, float t) noexcept {
    return t < 0.5F ? curve(2 * t) / 2 : 1 - curve(2 - 2 * t) / 2;
}

} // namespace detail

namespace ease {

constexpr float in_quad(float t) noexcept {
    return t * t;
}

constexpr float out_quad(float t) noexcept {
    return detail::reversed(in_quad, t);
}

constexpr float in_out_quad(float t) noexcept {
    return detail::there_and_reversed(in_quad, t);
}

constexpr float in_cubic(float t) noexcept {
    return t * t * t;
}

constexpr float out_cubic(float t) noexcept {
    return detail::reversed(in_cubic, t);
}

constexpr float in_out_cubic(float t) noexcept {
    return detail::there_and_reversed(in_cubic, t);
}

inline float in_sine(float t) noexcept {
    return t == 1 ? 1 : 1 - std::cos(t * std::numbers::pi_v<float> / 2);
}

inline float out_sine(float t) noexcept {
    return detail::reversed(in_sine, t);
}

inline float in_out_sine(float t) noexcept {
    return detail::there_and_reversed(in_sine, t);
}

/// Pulls back by a tenth before it goes.
constexpr float in_back(float t) noexcept {
    constexpr float pull = 1.70158F;
    return t * t * (t + pull * (t - 1));
}

constexpr float out_back(float t) noexcept {
    return detail::reversed(in_back, t);
}

constexpr float in_out_back(float t) noexcept {
    return detail::there_and_reversed(in_back, t);
}

/// Swings wider and wider, with a period of 0.3.
inline float in_elastic(float t) noexcept {
    constexpr float turns = 2 * std::numbers::pi_v<float> / 0.3F;
    return t == 0 ? 0 : std::exp2(10 * (t - 1)) * std::cos(turns * (t - 1));
}

inline float out_elastic(float t) noexcept {
    return detail::reversed(in_elastic, t);
}

inline float in_out_elastic(float t) noexcept {
    return detail::there_and_reversed(in_elastic, t);
}

/// Falls, and then bounces three times, each a quarter as high as the one before.
constexpr float out_bounce(float t) noexcept {
    // In these units the fall takes 1, and the bounces 1, 1/2 and 1/4.
    const float time = 2.75F * t;
    if (time < 1)
        return time * time;
    const float half = time < 2 ? 0.5F : time < 2.5F ? 0.25F : 0.125F;
    const float from_peak = time - (3 - 3 * half);
    return 1 - half * half + from_peak * from_peak;
}

constexpr float in_bounce(float t) noexcept {
    return detail::reversed(out_bounce, t);
}

constexpr float in_out_bounce(float t) noexcept {
    return detail::there_and_reversed(in_bounce, t);
}

} // namespace ease
} // namespace costate
