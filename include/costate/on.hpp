#pragma once

#include <costate/detail/bound_call.hpp>
#include <costate/detail/gcc12.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/pack.hpp>
#include <costate/detail/wait_for.hpp>
#include <costate/state.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace costate {
namespace detail {

/// Refuses an argument of an `on` that is a local of a function which the running state has called.
void check_off_the_stack(const volatile void* argument);

/// An `On` whose successor has been made already.
struct OnMade : On {
    OnMade(FramePtr* next, bool exit_parent) noexcept
        : On(&take, exit_parent), successor(std::move(*next)) {
        has_successor = true;
    }

    static Frame* take(On& on) noexcept { return static_cast<OnMade&>(on).successor.release(); }

    FramePtr successor;
};

template <class W, class Base = On>
struct OnWait : Base {
    using Parts = PartList<W>;

    template <class T, class Successor>
    OnWait(T&& awaited, Successor next, bool exit_parent)
        : Base(next, exit_parent), wait(WaitFor<T>::make(std::forward<T>(awaited))) {}

    void link() noexcept {
        this->trigger = &wait;
        wait.parent = this;
        wait.link();
    }

    W wait;
};

template <class W>
struct [[nodiscard]] OnState : OnWait<W, OnMade> {
    template <class T, class Next>
    OnState(T&& awaited, Next& next)
        : OnWait<W, OnMade>(std::forward<T>(awaited), &Access::frame(next),
                            std::is_same_v<Next, Exit>) {}
};

template <class F, class Result, class... Args>
concept TakesResult = !std::is_void_v<Result> && StateFunction<F, Args..., Result>;

template <class T, class F, class... Args>
concept MakesSuccessor = StateFunction<F, Args...> || TakesResult<F, ResultOf<T>, Args...>;

template <class W, class F, class... Args>
struct OnCall : OnWait<W> {
    template <class T>
    OnCall(T&& awaited, F&& callable, Args&&... values)
        : OnWait<W>(std::forward<T>(awaited), &call, false), fn(std::move(callable)),
          args{{std::forward<Args>(values)}...} {}

    static Frame* call(On& on) {
        auto& self = static_cast<OnCall&>(on);
        return self.args.apply([&self](std::remove_reference_t<Args>&... values) {
            if constexpr (TakesResult<F, typename W::Result, Args...>) {
                return make_state(KeepAlive::Role::for_state, std::move(self.fn),
                                  std::forward<Args>(values)..., self.wait.result());
            } else {
                return make_state(KeepAlive::Role::for_state, std::move(self.fn),
                                  std::forward<Args>(values)...);
            }
        });
    }

    F fn;
    Pack<Args...> args;
};

/// What an `on` keeps until it is made: a plan as it is, and the wait for anything else.
template <class T>
using Unmade = std::conditional_t<std::derived_from<T, Plan>, T, WaitOf<T>>;

template <class T, class F, class... Args>
struct [[nodiscard]] OnPlan : Plan {
    template <class U, class G>
    OnPlan(U&& awaited, G&& callable, Args&&... values)
        : trigger(keep(std::forward<U>(awaited))), fn(std::forward<G>(callable)),
          args{{std::forward<Args>(values)}...} {
        // NOLINTNEXTLINE(bugprone-use-after-move): it takes only lvalues' addresses
        (check_argument<Args>(values), ...);
    }

    template <class U>
    static T keep(U&& awaited) {
        if constexpr (std::is_same_v<U, T>)
            return std::forward<U>(awaited);
        else
            return WaitFor<U>::make(std::forward<U>(awaited));
    }

    template <class Arg>
    static void check_argument([[maybe_unused]] const std::remove_reference_t<Arg>& value) {
        if constexpr (std::is_lvalue_reference_v<Arg>)
            check_off_the_stack(object_address(value));
    }

    OnCall<WaitOf<T>, F, Args...> make() && {
        return args.apply([this](std::remove_reference_t<Args>&... values) {
            return OnCall<WaitOf<T>, F, Args...>{std::move(trigger), std::move(fn),
                                                 std::forward<Args>(values)...};
        });
    }

    T trigger;
    F fn;
    Pack<Args...> args;
};

} // namespace detail

/// A transition. When `wait` ends, the enclosing state yields `next`, which is a state or an
/// `exit_to`. The `on` itself never ends.
template <Awaitable T, class Next>
    requires std::same_as<Next, State> || std::same_as<Next, detail::Exit>
detail::OnState<detail::WaitOf<T>> on(T&& wait, Next&& next) {
    return {std::forward<T>(wait), next};
}

/// The same, but makes `fn(args...)` only when `wait` has ended, with the wait's result as the last
/// argument if `fn` takes it. Lvalues pass by reference; `fn` and rvalues live as long as the
/// state.
template <Awaitable T, class F, class... Args>
    requires detail::MakesSuccessor<T, F, Args...>
detail::OnPlan<detail::Unmade<T>, std::decay_t<F>, Args...> on(T&& wait, F&& fn, Args&&... args) {
    detail::gcc12::check_callable<F>();
    return {std::forward<T>(wait), std::forward<F>(fn), std::forward<Args>(args)...};
}

#if __has_cpp_attribute(clang::lifetimebound)
// The same, but clang warns if the wait outlives its arguments. This overload is for lvalues only:
// the attribute marks a whole pack, and would give a false warning for rvalues, which are stored.
template <Awaitable T, class F, class... Args>
    requires detail::MakesSuccessor<T, F, Args...> && (std::is_lvalue_reference_v<Args> && ...)
detail::OnPlan<detail::Unmade<T>, std::decay_t<F>, Args...> on(T&& wait, F&& fn,
                                                               Args&&... args
                                                               [[clang::lifetimebound]]) {
    return {std::forward<T>(wait), std::forward<F>(fn), std::forward<Args>(args)...};
}
#endif

COSTATE_DETAIL_REFUSE(
    detail::Wait, on(...),
    "on takes a wait first. Give a number a unit (500ms), wrap a lambda in until(...) or "
    "each_frame(...), call a coroutine, and std::move a named wait");

COSTATE_DETAIL_REFUSE(
    detail::Wait, on(detail::AnyAwaitable, ...),
    "after its wait, on takes a State, as in on(1s, flee(hero)), or a function that returns State "
    "(not Task or void) and all its arguments, as in on(1s, flee, hero). std::move a named State");

} // namespace costate
