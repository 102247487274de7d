#pragma once

// The waits that call a user's function: `until`, `each_frame` and `over`.

#include <costate/detail/node.hpp>
#include <costate/detail/poll.hpp>
#include <costate/detail/wait_for.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace costate::detail {

struct Condition : Wait {
    explicit Condition(WaitKind which = WaitKind::until) noexcept : Wait(which) {}

    Poll poll;
};

struct EachFrame : Wait {
    EachFrame() noexcept : Wait(WaitKind::each_frame) {}

    Poll poll;
};

struct Tween : Timer {
    explicit Tween(RawDuration span) noexcept : Timer(span, WaitKind::over) {}

    /// How much of its length had passed at its latest call. Negative before the first.
    Duration reported{-1};
    Poll poll;
};

/// Whether `F` can live in a `Poll`, and so be moved as bytes between its wait and the scheduler:
/// it is a function pointer, or a lambda (little else lacks assignment) that is not `mutable` and
/// captures little, and trivially.
template <class F>
concept FitsInPoll =
    sizeof(F) <= sizeof(Poll::closure) && alignof(F) <= alignof(void*) &&
    std::is_trivially_copy_constructible_v<F> && std::is_trivially_destructible_v<F> &&
    (std::is_pointer_v<F> || std::is_empty_v<F> || !std::is_copy_assignable_v<F>) &&
    (std::is_invocable_v<const F&> || std::is_invocable_v<const F&, float>);

/// Calls the `F` that a closure holds or points to, and returns whether that ends the wait.
template <class Base, class F>
bool call_closure(void* closure, [[maybe_unused]] std::size_t index,
                  [[maybe_unused]] const Sweep& sweep) {
    F* target = nullptr;
    if constexpr (FitsInPoll<F>)
        target = std::launder(static_cast<F*>(closure));
    else
        target = *std::launder(static_cast<F**>(closure));

    if constexpr (std::is_same_v<Base, Condition>) {
        return static_cast<bool>((*target)());
    } else {
        static_cast<void>((*target)(float{sweep.arguments[index]}));
        return false;
    }
}

/// `Base` (a `Condition`, `EachFrame` or `Tween`) with its callable.
template <class Base, class F>
struct [[nodiscard]] Calling : Base {
    template <class G, class... Args>
        requires std::is_constructible_v<F, G>
    explicit Calling(G&& callable, Args... args) : Base(args...), fn(std::forward<G>(callable)) {}

    void link() noexcept {
        this->poll.call = &call_polls<&call_closure<Base, F>>;
        ::new (static_cast<void*>(this->poll.closure)) F*(detail::address_of(fn));
    }

    F fn;
};

template <class Base, FitsInPoll F>
struct [[nodiscard]] Calling<Base, F> : Base {
    template <class G, class... Args>
        requires std::is_constructible_v<F, G>
    explicit Calling(G&& callable, Args... args) : Base(args...) {
        this->poll.call = &call_polls<&call_closure<Base, F>>;
        ::new (static_cast<void*>(this->poll.closure)) F(std::forward<G>(callable));
    }
};

} // namespace costate::detail
