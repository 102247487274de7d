#pragma once

#include <costate/detail/config.hpp>

#include <chrono>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace costate {

/// All of costate's clocks count whole nanoseconds.
using Duration = std::chrono::nanoseconds;

namespace detail {

/// Any chrono duration in nanoseconds, stored as `whole + rest`. An integer count goes in `whole`
/// and loses no digits. A fraction, NaN or overflow is kept in `rest`, so that the receiver can
/// check it.
struct RawDuration {
    std::int64_t whole = 0;
    double rest = 0;

    template <class Rep, class Period>
    constexpr RawDuration(std::chrono::duration<Rep, Period> duration) noexcept {
        using Scale = std::ratio_divide<Period, std::nano>;
        const double count = static_cast<double>(duration.count()) *
                             static_cast<double>(Scale::num) / static_cast<double>(Scale::den);
        if constexpr (std::is_integral_v<Rep> && Scale::den == 1) {
            if (-limit < count && count < limit) {
                whole = static_cast<std::int64_t>(duration.count()) * Scale::num;
                return;
            }
        }
        rest = count;
    }

    [[nodiscard]] constexpr double nanoseconds() const noexcept {
        return static_cast<double>(whole) + rest;
    }

    /// The nearest `Duration` from zero to `endless`, or `not_a_number`.
    [[nodiscard]] constexpr Duration clamped() const noexcept {
        if (whole != 0)
            return Duration{whole < 0 ? 0 : whole};
        if (rest >= limit)
            return endless;
        if (rest > 0) {
            const auto floor = static_cast<std::int64_t>(rest);
            return Duration{floor + (rest - static_cast<double>(floor) >= 0.5 ? 1 : 0)};
        }
        return rest <= 0 ? Duration::zero() : not_a_number;
    }

    static constexpr double limit = 0x1p63;
    static constexpr Duration endless{(std::numeric_limits<std::int64_t>::max)()};
    static constexpr Duration not_a_number{-1};
};

} // namespace detail
} // namespace costate
