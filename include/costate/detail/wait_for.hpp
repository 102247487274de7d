#pragma once

#include <costate/detail/node.hpp>
#include <costate/duration.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace costate {
namespace detail {

/// `make(x)` gives the wait for an expression of type `T` (a reference for an lvalue).
/// Each header that adds something to await specialises it.
template <class T>
struct WaitFor {};

template <class W>
    requires std::is_base_of_v<Wait, W>
struct WaitFor<W> {
    static W make(W&& wait) { return std::move(wait); }
};

/// The base of what only describes a wait. Every temporary of a `co_await` takes room in the frame,
/// so a large wait is not moved through `on` and `race`. It is made once, by
/// `std::move(plan).make()`.
struct Plan {};

template <std::derived_from<Plan> P>
struct WaitFor<P> {
    static auto make(P&& plan) { return std::move(plan).make(); }
};

/// Where a waiting timer's entry is in the scheduler's queue of deadlines.
struct AlarmPlace {
    std::uint32_t index = 0;
    std::uint16_t list = 0;
};

struct Timer : Wait {
    constexpr explicit Timer(RawDuration span = Duration{},
                             WaitKind which = WaitKind::after) noexcept
        : Wait(which), length(span.clamped()), end(length) {}

    Duration length;
    /// While it waits, its deadline in the machine's time. While idle, what it has left.
    Duration end;
    AlarmPlace alarm;
};

template <class T>
inline constexpr bool is_duration = false;

template <class Rep, class Period>
inline constexpr bool is_duration<std::chrono::duration<Rep, Period>> = true;

template <class T>
    requires is_duration<std::remove_cvref_t<T>>
struct WaitFor<T> {
    static constexpr Timer make(RawDuration span) noexcept { return Timer{span}; }
};

template <class T>
using WaitOf = decltype(WaitFor<T>::make(std::declval<T>()));

template <class T>
using ResultOf = typename WaitOf<T>::Result;

} // namespace detail

/// What `co_await`, `race`, `all`, `within` and `on` take: a chrono duration, an unnamed (or moved)
/// wait, `Task` or `State`, or a named `Signal`, `Mailbox` or `Resumable`.
template <class T>
concept Awaitable = requires { typename detail::WaitOf<T>; };

/// Any `std::chrono::duration`.
template <class T>
concept ChronoDuration = detail::is_duration<T>;

} // namespace costate
