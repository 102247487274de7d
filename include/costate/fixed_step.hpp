#pragma once

#include <costate/detail/mistakes.hpp>
#include <costate/duration.hpp>
#include <costate/scheduler.hpp>

#include <chrono>
#include <concepts>

namespace costate {

/// Turns the uneven time between drawn frames into ticks of one length.
class FixedStep {
public:
    /// Steps of `1 / rate` seconds. What one call brings beyond `max_catch_up` is dropped.
    template <ChronoDuration D = std::chrono::milliseconds>
    FixedStep(Scheduler& scheduler, double rate, D max_catch_up = std::chrono::milliseconds{250})
        : scheduler_(&scheduler) {
        configure(rate, max_catch_up);
    }

    /// Ticks once for each whole step that has now passed, and returns how many that was.
    template <ChronoDuration D>
    int advance(D elapsed) {
        return advance(elapsed, [] {});
    }

    /// The same, calling `before_step()` before each tick: the place to feed recorded input.
    template <ChronoDuration D, std::invocable F>
    int advance(D elapsed, F&& before_step) {
        detail::check_callback<F>();
        add(elapsed);
        int steps = 0;
        for (; take_step(); ++steps) {
            before_step();
            scheduler_->tick(step_);
        }
        return steps;
    }

    /// Lets it run up to `jitter` ahead of or behind the time given, to keep the steps of each
    /// frame even when the frames' timestamps wobble. No time is gained or lost. The default is
    /// zero.
    template <ChronoDuration D>
    void set_jitter(D jitter) {
        allow_jitter(jitter);
    }

    /// The part of a step that is left over, from 0 to 1, for drawing between steps.
    [[nodiscard]] float alpha() const noexcept;

private:
    using Nanoseconds = std::chrono::duration<double, std::nano>;

    void configure(double rate, detail::RawDuration max_catch_up);
    void allow_jitter(detail::RawDuration jitter);
    [[nodiscard]] Nanoseconds evened(Nanoseconds elapsed) const noexcept;
    void add(detail::RawDuration elapsed);
    bool take_step() noexcept;

    Scheduler* scheduler_;
    Nanoseconds step_{};
    Nanoseconds max_catch_up_{};
    Nanoseconds pending_{};
    Nanoseconds jitter_{};
    /// Time that was given but is not yet in `pending_`; negative for time that is in it early.
    Nanoseconds withheld_{};
};

} // namespace costate
