#pragma once

// Guards that know more than `on_exit` does: whether their state is frozen, and how it ended.

#include <costate/detail/guard.hpp>
#include <costate/detail/mistakes.hpp>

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
        on_();
        is_on = true;
    }

    ~ActiveGuard() {
        if (is_on)
            off_();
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

/// Calls `on()` now and whenever its state or task thaws, and `off()` whenever that is frozen, by a
/// `push` or a `Resumable`, and as the scope of the result ends. The two strictly alternate. A
/// pause is no freeze. They may do what exit actions may, and must not throw.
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

/// Calls `fn` only if its state or task is ended while it waits at a `co_await`, or an exception
/// unwinds the result. Its own `co_yield` or end, or leaving the block, calls nothing. `fn` may do
/// what exit actions may, and must not throw.
template <std::invocable F>
[[nodiscard]] CancelGuard<std::decay_t<F>> on_cancel(F&& fn) {
    detail::check_callback<F>();
    return CancelGuard<std::decay_t<F>>{std::forward<F>(fn)};
}

} // namespace costate
