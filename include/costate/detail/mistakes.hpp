#pragma once

// Compile errors that name the fix.

#include <costate/detail/callback.hpp>
#include <costate/detail/wait_for.hpp>

#include <type_traits>
#include <utility>

namespace costate::detail {

class Exit;

/// Does nothing unless it is awaited or yielded. A duration is also a plain value, so it is left
/// out.
template <class T>
concept Unstarted =
    std::is_object_v<T> && !is_duration<T> && (Awaitable<T> || std::is_same_v<T, Exit>);

/// A coroutine, or a function that returns a wait.
template <class F, class... Args>
concept ReturnsUnstarted = Unstarted<decltype(std::declval<F&>()(std::declval<Args>()...))>;

/// For a callback whose result is dropped. `auto` makes the compiler check it at once, before it
/// warns of that result.
template <class F, class... Args>
constexpr auto check_callback() noexcept {
    constexpr bool plain = !ReturnsUnstarted<F, Args...>;
    static_assert(plain,
                  "costate: this callback returns a Task, State or wait, which would never run. "
                  "Make it a plain function, which may start a State with spawn, go or push");
}

/// The same for the function of an `each_frame`.
template <class F>
constexpr auto check_update() noexcept {
    constexpr bool is_coroutine = ReturnsUnstarted<F, float>;
    static_assert(!is_coroutine,
                  "costate: each_frame takes a plain function: the Task, State or wait that this "
                  "one returns would never run. To choose the next state, return "
                  "std::optional<State>. To wait between updates, write a loop in the state with "
                  "float dt = co_await next_update()");
    constexpr bool is_used = is_coroutine || std::is_void_v<UpdateResult<F>> || EndsUpdates<F>;
    static_assert(is_used,
                  "costate: each_frame would drop what this function returns. Return nothing, a "
                  "bool that is true to end the wait, or a std::optional of the wait's result");
}

/// The same for the function of an `over`.
template <class F>
constexpr auto check_tween() noexcept {
    constexpr bool plain = !ReturnsUnstarted<F, float>;
    static_assert(plain,
                  "costate: over takes a plain function: the Task, State or wait that this one "
                  "returns would never run. To wait between updates, write a loop in the state "
                  "with float dt = co_await next_update()");
    constexpr bool only_time_ends_it = !EndsUpdates<F>;
    static_assert(only_time_ends_it,
                  "costate: only time ends an over, so it would drop what this function returns. "
                  "Return nothing, and race it with an until to end it early");
}

// Parameters that choose between the refusals of one function.

struct AnyAwaitable {
    template <Awaitable T>
    AnyAwaitable(T&&);
};

struct AnyCoroutine {
    template <ReturnsUnstarted F>
    AnyCoroutine(F&&);
};

/// A message as a template argument, which g++ prints.
struct Fix {
    char text[256];
};

} // namespace costate::detail

// Declares an overload that takes the calls which no other does, and gives `message` as the error.
// It is deleted, so that `requires` still finds such a call invalid. It is a template, and its
// parameters are `...` or conversions, so that it never hides a game's own `all`, `on` or `within`.
// `Result` lets clang go on without further errors about the call's value.
#if defined(__clang__) && defined(__cpp_deleted_function)
// clang-format off
#define COSTATE_DETAIL_REFUSE(Result, signature, message)                                          \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wc++26-extensions\"")                                     \
    template <::costate::detail::Fix* = nullptr>                                                   \
    Result signature = delete("costate: " message);                                                \
    _Pragma("clang diagnostic pop")                                                                \
    static_assert(true)
// clang-format on
#else
#define COSTATE_DETAIL_REFUSE(Result, signature, message)                                          \
    template <::costate::detail::Fix fix = ::costate::detail::Fix{"costate: " message}>            \
    void signature = delete
#endif
