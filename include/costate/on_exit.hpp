#pragma once

#include <costate/detail/mistakes.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace costate {

/// Calls its function when it is destroyed.
template <std::invocable F>
class [[nodiscard]] ExitGuard {
public:
    explicit ExitGuard(F fn) : fn_(std::move(fn)) {}
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;
    ~ExitGuard() {
        detail::check_callback<F>();
        fn_();
    }

private:
    F fn_;
};

/// Calls `fn` when the scope of the result ends, however it ends. `fn` must not throw.
template <std::invocable F>
[[nodiscard]] ExitGuard<std::decay_t<F>> on_exit(F&& fn) {
    return ExitGuard<std::decay_t<F>>{std::forward<F>(fn)};
}

} // namespace costate
