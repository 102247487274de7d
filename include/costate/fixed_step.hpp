#pragma once

#include <costate/detail/mistakes.hpp>
#include <costate/duration.hpp>
#include <costate/scheduler.hpp>

#include <chrono>
#include <concepts>

namespace costate {

/// A fixed timestep. It turns the uneven time between drawn frames into ticks of one length.
class FixedStep {
public:
    /// Each step is `1 / rate` seconds long. After a long frame, `advance` catches up by at most
    /// `max_catch_up`, and skips the rest of that frame's time.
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

    /// The same, but calls `before_step()` before each tick. That is the place to feed recorded
    /// input.
    template <ChronoDuration D, std::invocable F>
    int advance(D elapsed, F&& before_step) {
        return advance(elapsed, before_step, [] {});
    }

    /// The same, and calls `after_step()` after each tick. That is the place to step the physics,
    /// and then to `flush`.
    template <ChronoDuration D, std::invocable Before, std::invocable After>
    int advance(D elapsed, Before&& before_step, After&& after_step) {
        detail::check_callback<Before>();
        detail::check_callback<After>();
        add(elapsed);
        int steps = 0;
        for (; take_step(); ++steps) {
            before_step();
            scheduler_->tick(step_);
            after_step();
        }
        return steps;
    }

    /// Lets the steps run up to `jitter` ahead of or behind the frame times, so that noisy frame
    /// times do not change the number of steps from frame to frame. No time is gained or lost
    /// overall. The default is 1 ms, or a quarter of a step if that is less.
    template <ChronoDuration D>
    void set_jitter(D jitter) {
        allow_jitter(jitter);
    }

    /// The fraction of a step that is left over, from 0 to 1, for interpolating when drawing.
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
    /// Time that `advance` was given but has not yet added to `pending_`. It is negative if time
    /// was added early.
    Nanoseconds withheld_{};
};

} // namespace costate
