#pragma once

#include <costate/duration.hpp>

#include <algorithm>
#include <chrono>

namespace costate::detail {

inline constexpr Duration endless = RawDuration::endless;

/// A deadline this far past the end of a tick, or of an input window, still counts as inside it. It
/// absorbs the rounding of tick lengths that are not whole nanoseconds.
inline constexpr Duration slack = std::chrono::microseconds{1};

/// Adds two times that are not negative, stopping at `endless`.
constexpr Duration later(Duration time, Duration delay) noexcept {
    return delay >= endless - time ? endless : time + delay;
}

/// Adds two times of either sign, stopping at `endless` and `-endless`.
constexpr Duration shifted(Duration time, Duration change) noexcept {
    if (change >= Duration::zero())
        return time >= endless - change ? endless : time + change;
    return time <= -endless - change ? -endless : time + change;
}

/// A machine's own time, as a function of its scheduler's.
class Clock {
public:
    Clock() noexcept = default;
    Clock(Duration since, Duration reading_then, double speed, bool stopped) noexcept
        : since_(since), reading_(reading_then), speed_(speed), stopped_(stopped) {}

    [[nodiscard]] Duration read(Duration now) const noexcept {
        if (stopped_ || now <= since_)
            return reading_;
        const Duration passed = now - since_;
        return later(reading_, speed_ == 1 ? passed : nearest(count(passed) * speed_));
    }

    /// The scheduler's time at which it will read `deadline`.
    [[nodiscard]] Duration when(Duration deadline) const noexcept {
        if (stopped_ || deadline == endless)
            return endless;
        if (deadline <= reading_)
            return since_;
        const Duration left = deadline - reading_;
        if (speed_ == 1)
            return later(since_, left);
        return speed_ == 0 ? endless : later(since_, nearest(count(left) / speed_));
    }

    [[nodiscard]] double speed() const noexcept { return speed_; }

    /// When its speed last changed, and what it read then.
    [[nodiscard]] Duration since() const noexcept { return since_; }
    [[nodiscard]] Duration reading_then() const noexcept { return reading_; }

    void set_speed(Duration now, double speed) noexcept {
        rebase(now);
        speed_ = speed;
    }

    void jump_to(Duration now, Duration reading) noexcept {
        rebase(now);
        reading_ = reading;
    }

    void set_stopped(Duration now, bool stopped) noexcept {
        rebase(now);
        stopped_ = stopped;
    }

private:
    static double count(Duration duration) noexcept {
        return static_cast<double>(duration.count());
    }

    static Duration nearest(double nanoseconds) noexcept {
        return RawDuration{std::chrono::duration<double, std::nano>{nanoseconds}}.clamped();
    }

    void rebase(Duration now) noexcept {
        reading_ = read(now);
        since_ = std::max(since_, now);
    }

    Duration since_{};
    Duration reading_{};
    double speed_ = 1;
    bool stopped_ = false;
};

} // namespace costate::detail
