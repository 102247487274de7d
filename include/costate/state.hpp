#pragma once

#include <costate/detail/borrowing.hpp>
#include <costate/detail/promise.hpp>

#include <coroutine>
#include <utility>

namespace costate {

/// What a state function returns. Calling the function makes the state; it starts when it is
/// spawned, yielded or awaited.
///
/// `co_yield next(args)` ends the state and starts `next`. `co_return` finishes the machine.
/// `co_await child(args)` runs a child machine, through all its successors, until it finishes.
class [[nodiscard]] State {
public:
    struct promise_type;

    /// An empty state, to assign to later. Starting it is an error.
    State() noexcept = default;

    /// Whether it holds a state that has not been started.
    explicit operator bool() const noexcept { return frame_.get() != nullptr; }

private:
    friend detail::Access;
    State(promise_type& promise, const char* function, std::source_location source,
          int line) noexcept;

    detail::FramePtr frame_;
};

template <>
struct detail::ValueTraits<State> : CoroutineTraits<State> {};

struct State::promise_type : detail::Promise {
    template <class... Parameters>
    explicit promise_type(const Parameters&... parameters) noexcept
        : Promise(detail::NodeKind::state, parameters...) {}

    State get_return_object(const char* in_function = __builtin_FUNCTION(),
                            std::source_location in_source = std::source_location::current(),
                            int at = __builtin_LINE()) noexcept {
        return {*this, in_function, in_source, at};
    }

    // `line` stays that of the last wait: compilers disagree on the line of a function's end.
    void return_void() noexcept { progress = detail::Progress::returned; }

private:
    friend State;
};

inline State::State(promise_type& promise, const char* function, std::source_location source,
                    int line) noexcept
    : frame_(promise.own(function, source, line)) {}

/// What `exit_to` gives, for `co_yield` or `on`.
class [[nodiscard]] detail::Exit {
private:
    friend Access;
    explicit Exit(State&& next) noexcept : frame_(std::move(Access::frame(next))) {}

    FramePtr frame_;
};

/// Yielding this ends the parent state too, and `next` takes the parent's place. In a state with no
/// parent it acts as a plain `co_yield`.
inline detail::Exit exit_to(State&& next) noexcept {
    return detail::Access::make<detail::Exit>(std::move(next));
}

namespace detail {

inline StateFactory factory_of(State& state) noexcept {
    return {[](void* erased) { return Access::release(*static_cast<State*>(erased)); }, &state};
}

template <>
struct WaitFor<State> {
    static OwningCall make(State&& state) noexcept {
        return OwningCall{std::move(Access::frame(state))};
    }
};

} // namespace detail
} // namespace costate

template <class... Parameters>
struct std::coroutine_traits<costate::State, Parameters...> {
    using promise_type = costate::detail::Borrowing<costate::State::promise_type, Parameters...>;
};
