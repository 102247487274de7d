#pragma once

// Scope guards like `on_exit`, which react to their state being frozen or cancelled.

#include <costate/detail/guard.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/recording.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace costate {

/// What `while_active` gives.
template <std::invocable On, std::invocable Off>
class [[nodiscard]] ActiveGuard : detail::Guard {
public:
    ActiveGuard(On on, Off off)
        : Guard("while_active", &call), on_(std::move(on)), off_(std::move(off)) {
        const detail::SkippedScope skipped{detail::Skipped::callback};
        // The load switches it on, if it is still there by then.
        if (detail::is_replaying())
            return;
        const detail::UnrecordedScope unrecorded;
        on_();
        is_on = true;
    }

    ~ActiveGuard() {
        const detail::SkippedScope skipped{detail::Skipped::callback};
        if (is_on) {
            const detail::UnrecordedScope unrecorded;
            off_();
        }
    }

private:
    static void call(Guard& guard) noexcept {
        auto& self = static_cast<ActiveGuard&>(guard);
        if (self.is_on)
            self.on_();
        else
            self.off_();
    }

    On on_;
    Off off_;
};

/// Calls `on()` now, and whenever its state or task thaws. Calls `off()` whenever a `push` or a
/// `Resumable` freezes that state or task, and when the guard is destroyed. The two calls strictly
/// alternate. A pause does not call `off()`. Both may do what exit actions may, and must not throw.
template <std::invocable On, std::invocable Off>
[[nodiscard]] ActiveGuard<std::decay_t<On>, std::decay_t<Off>> while_active(On&& on, Off&& off) {
    detail::check_callback<On>();
    detail::check_callback<Off>();
    return {std::forward<On>(on), std::forward<Off>(off)};
}

/// What `on_cancel` gives.
template <std::invocable F>
class [[nodiscard]] CancelGuard : detail::Guard {
public:
    explicit CancelGuard(F fn) : Guard("on_cancel", nullptr), fn_(std::move(fn)) {}

    ~CancelGuard() {
        if (is_cancelled())
            fn_();
    }

private:
    F fn_;
};

/// Calls `fn` only if its state or task is cancelled while it waits at a `co_await`, or if an
/// exception unwinds the guard. It does not call `fn` if the coroutine reaches its own `co_yield`
/// or end, or leaves the guard's block. `fn` may do what exit actions may, and must not throw.
template <std::invocable F>
[[nodiscard]] CancelGuard<std::decay_t<F>> on_cancel(F&& fn) {
    detail::check_callback<F>();
    return CancelGuard<std::decay_t<F>>{std::forward<F>(fn)};
}

} // namespace costate
