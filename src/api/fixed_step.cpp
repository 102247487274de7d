#include <costate/fixed_step.hpp>

#include "base/clock.hpp"

#include <algorithm>
#include <cmath>

namespace costate {

void FixedStep::configure(double rate, detail::RawDuration max_catch_up) {
    // A step must be well above the slack that `take_step` allows.
    if (!(rate > 0 && rate <= 100'000))
        detail::refuse("FixedStep was given a rate that is out of range. Pass steps per second, "
                       "above 0 and at most 100000");
    if (!(max_catch_up.nanoseconds() > 0))
        detail::refuse("FixedStep was given a max_catch_up that would drop all time. Pass more "
                       "than zero");
    step_ = Nanoseconds{1e9 / rate};
    jitter_ = std::min<Nanoseconds>(std::chrono::milliseconds{1}, step_ / 4);
    max_catch_up_ = Nanoseconds{std::min(max_catch_up.nanoseconds(), detail::RawDuration::limit)};
}

void FixedStep::allow_jitter(detail::RawDuration jitter) {
    if (!(jitter.nanoseconds() >= 0) || std::isinf(jitter.nanoseconds()))
        detail::refuse(
            "FixedStep::set_jitter was given a time that is negative, infinite or not a number "
            "(NaN). Pass zero or more, such as 1ms");
    jitter_ = Nanoseconds{jitter.nanoseconds()};
}

/// The nearest whole number of steps, or for a short frame the nearest step divided by a whole
/// number.
FixedStep::Nanoseconds FixedStep::evened(Nanoseconds elapsed) const noexcept {
    if (elapsed >= step_)
        return step_ * std::round(elapsed / step_);
    return elapsed.count() > 0 ? step_ / std::round(step_ / elapsed) : elapsed;
}

void FixedStep::add(detail::RawDuration elapsed) {
    detail::check_may_tick(*detail::Access::target(*scheduler_));
    if (!(elapsed.nanoseconds() >= 0))
        detail::refuse("FixedStep::advance was given a time that is negative or not a number "
                       "(NaN). Pass zero or more");
    const Nanoseconds given = std::min(Nanoseconds{elapsed.nanoseconds()}, max_catch_up_);
    // `withheld_` absorbs jitter, and only a steady drift gets past its bounds.
    const Nanoseconds withheld = std::clamp(withheld_ + given - evened(given), -jitter_, jitter_);
    pending_ += given + (withheld_ - withheld);
    withheld_ = withheld;
}

bool FixedStep::take_step() noexcept {
    if (pending_ + detail::slack < step_)
        return false;
    pending_ -= step_;
    return true;
}

float FixedStep::alpha() const noexcept {
    return static_cast<float>(std::clamp(pending_ / step_, 0.0, 1.0));
}

} // namespace costate
