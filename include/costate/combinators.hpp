#pragma once

#include <costate/detail/groups.hpp>
#include <costate/detail/mistakes.hpp>

#include <utility>

namespace costate {

/// Ends when the first branch ends, and cancels the others before the next line runs. Gives a
/// `std::variant` of the results (`std::monostate` for none), whose `index()` is the winner.
/// Branches start in order, and an earlier one wins a tie.
template <Awaitable... Ts>
    requires(sizeof...(Ts) > 0)
detail::Race<detail::WaitOf<Ts>...> race(Ts&&... branches) {
    return {detail::WaitKind::race, std::forward<Ts>(branches)...};
}

/// Gives the index of the winner. An empty vector is an error.
template <detail::StateOrTask T, class Allocator>
detail::VectorRace<T> race(detail::GivenVector<T, Allocator> branches) {
    return {detail::WaitKind::race, std::move(branches)};
}

COSTATE_DETAIL_REFUSE(detail::Wait, race(...),
                      "race takes waits. Give a number a unit (500ms), wrap a lambda in until(...) "
                      "or each_frame(...), call a coroutine, and std::move a named wait");

/// Ends when every branch has ended. Gives a `std::tuple` of the results (`std::monostate` for
/// none).
template <Awaitable... Ts>
    requires(sizeof...(Ts) > 0)
detail::All<detail::WaitOf<Ts>...> all(Ts&&... branches) {
    return {detail::WaitKind::all, std::forward<Ts>(branches)...};
}

/// Gives a vector of the results, if the branches have any.
template <detail::StateOrTask T, class Allocator>
detail::VectorAll<T> all(detail::GivenVector<T, Allocator> branches) {
    return {detail::WaitKind::all, std::move(branches)};
}

COSTATE_DETAIL_REFUSE(detail::Wait, all(...),
                      "all takes waits. Give a number a unit (500ms), wrap a lambda in until(...) "
                      "or each_frame(...), call a coroutine, and std::move a named wait");

/// Awaits `wait` with a timeout of `limit`. Gives whether `wait` ended in time: a `std::optional`
/// of its result, or a `bool` if it has no result.
template <ChronoDuration D, Awaitable T>
detail::Within<detail::WaitOf<T>> within(D limit, T&& wait) {
    return {detail::WaitKind::within, std::forward<T>(wait), limit};
}

COSTATE_DETAIL_REFUSE(
    detail::Wait, within(...),
    "within takes a duration, then a wait. Give a number a unit (500ms), wrap a lambda in "
    "until(...) or each_frame(...), call a coroutine, and std::move a named wait");

} // namespace costate
