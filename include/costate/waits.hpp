#pragma once

#include <costate/detail/callback.hpp>
#include <costate/detail/gcc12.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/wait_for.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace costate {
namespace detail {

struct [[nodiscard]] Never : Wait {
    constexpr Never() noexcept : Wait(WaitKind::never) {}
};

struct [[nodiscard]] TickCountWait : Wait {
    constexpr TickCountWait(WaitKind which = WaitKind::frames, std::uint64_t count = 0) noexcept
        : Wait(which), end(count) {}

    /// While it waits, the number of the tick in which it ends. Otherwise, how many ticks are left.
    std::uint64_t end;
};

struct [[nodiscard]] NextUpdate : Wait {
    using Result = float;

    constexpr NextUpdate() noexcept : Wait(WaitKind::next_update) {}
    [[nodiscard]] constexpr float result() const noexcept { return dt; }

    float dt = 0;
};

template <class F>
using Until = Calling<Condition, std::decay_t<F>>;

template <class Base, class F>
using LabelledCall = Calling<Labelled<Base>, std::decay_t<F>>;

} // namespace detail

/// Never ends.
constexpr detail::Never never() noexcept {
    return {};
}

/// Ends at the start of the next tick, so a frame is drawn in between.
constexpr detail::TickCountWait next_frame() noexcept {
    return {detail::WaitKind::next_frame, 1};
}

/// Ends at the start of the `count`-th tick from now, or at once if `count` is zero or less.
template <std::integral Count>
constexpr detail::TickCountWait frames(Count count) noexcept {
    return {detail::WaitKind::frames, count > 0 ? static_cast<std::uint64_t>(count) : 0};
}

/// Ends in the next update step, and gives that tick's `dt` in seconds. A loop on it does the job
/// of `each_frame`.
constexpr detail::NextUpdate next_update() noexcept {
    return {};
}

/// Ends at once if `condition()` is true, otherwise at the first check that finds it true. The
/// condition may be called several times in one tick.
template <std::predicate F>
detail::Until<F> until(F&& condition) {
    detail::gcc12::check_callable<F>();
    return detail::Until<F>{std::forward<F>(condition)};
}

/// The same, with a string literal that the live tree, traces and diagrams show.
template <std::predicate F>
detail::LabelledCall<detail::Condition, F> until(detail::Label label, F&& condition) {
    detail::gcc12::check_callable<F>();
    return detail::LabelledCall<detail::Condition, F>{std::forward<F>(condition),
                                                      detail::WaitKind::labelled_until, label};
}

COSTATE_DETAIL_REFUSE(
    detail::Wait, until(...),
    "until takes a function that returns bool, to call again and "
    "again, as in until([&] { return hp <= 0; }). A label, which goes first, is a string literal");

COSTATE_DETAIL_REFUSE(detail::Wait, until(detail::AnyCoroutine),
                      "until takes a plain function that returns bool, not a coroutine. co_await a "
                      "Task or a wait itself, in a loop if need be");

/// Calls `fn(dt)`, with `dt` in seconds, in the update step of every tick. If `fn` returns nothing,
/// the wait never ends. If it returns `bool`, the wait ends when that is true. If it returns
/// `std::optional<T>`, the wait ends when that has a value, and gives it. An empty `State` is none.
template <std::invocable<float> F>
detail::Updating<detail::EachFrame, F> each_frame(F&& fn) {
    using detail::WaitKind;
    detail::check_update<F>();
    detail::gcc12::check_callable<F>();
    return detail::Updating<detail::EachFrame, F>{
        std::forward<F>(fn),
        detail::EndsUpdates<F> ? WaitKind::ending_each_frame : WaitKind::each_frame};
}

/// The same, with a label.
template <std::invocable<float> F>
detail::Updating<detail::Labelled<detail::EachFrame>, F> each_frame(detail::Label label, F&& fn) {
    using detail::WaitKind;
    detail::check_update<F>();
    detail::gcc12::check_callable<F>();
    return detail::Updating<detail::Labelled<detail::EachFrame>, F>{
        std::forward<F>(fn),
        detail::EndsUpdates<F> ? WaitKind::labelled_ending_each_frame
                               : WaitKind::labelled_each_frame,
        label};
}

COSTATE_DETAIL_REFUSE(detail::Wait, each_frame(...),
                      "each_frame takes a function of dt, as in each_frame([&](float dt) { x += "
                      "speed * dt; }). A label, which goes first, is a string literal");

/// A tween, which ends after `length`. It calls `fn(progress)` with 0 when it begins, with the
/// progress so far at the end of each tick and when its machine is woken, and with exactly 1 when
/// it ends. If `length` is zero or less, only that last call is made.
template <ChronoDuration D, std::invocable<float> F>
detail::Calling<detail::Tween, std::decay_t<F>> over(D length, F&& fn) {
    detail::check_tween<F>();
    detail::gcc12::check_callable<F>();
    return detail::Calling<detail::Tween, std::decay_t<F>>{std::forward<F>(fn),
                                                           detail::RawDuration{length}};
}

/// The same, with a label.
template <ChronoDuration D, std::invocable<float> F>
detail::LabelledCall<detail::Tween, F> over(detail::Label label, D length, F&& fn) {
    detail::check_tween<F>();
    detail::gcc12::check_callable<F>();
    return detail::LabelledCall<detail::Tween, F>{
        std::forward<F>(fn), detail::WaitKind::labelled_over, label, detail::RawDuration{length}};
}

COSTATE_DETAIL_REFUSE(detail::Wait, over(...),
                      "over takes a duration and a function of the progress, as in "
                      "over(500ms, [&](float progress) { alpha = progress; }). A label, which goes "
                      "first, is a string literal");

} // namespace costate
