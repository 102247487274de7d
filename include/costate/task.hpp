#pragma once

#include <costate/state.hpp>

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

namespace costate {
namespace detail {

/// The result is kept by the awaiting side, so a task's frame is freed as soon as it returns.
template <class T>
struct TaskCall : OwningCall {
    using Result = T;
    using Stored = T;
    using OwningCall::OwningCall;

    T result() { return std::move(*value); }
    [[nodiscard]] const T* stored() const noexcept { return detail::address_of(*value); }
    void store(T&& given) { value.emplace(std::move(given)); }

    std::optional<T> value;
};

template <>
struct TaskCall<void> : OwningCall {
    using OwningCall::OwningCall;
};

template <class T>
struct TaskPromise : Promise {
    using Promise::Promise;

    template <class U = T>
        requires std::is_convertible_v<U, T>
    void return_value(U&& value) {
        static_cast<TaskCall<T>*>(parent)->value.emplace(std::forward<U>(value));
        progress = Progress::returned;
    }
};

template <>
struct TaskPromise<void> : Promise {
    using Promise::Promise;

    void return_void() noexcept { progress = Progress::returned; }
};

} // namespace detail

/// A helper coroutine that gives `T` to the `co_await` that runs it. It is not a state: its
/// `co_yield` ends the state that it runs under.
template <class T = void>
    requires std::is_void_v<T> || (std::is_object_v<T> && std::is_move_constructible_v<T>)
class [[nodiscard]] Task {
public:
    struct promise_type : detail::TaskPromise<T> {
        template <class... Parameters>
        explicit promise_type(const Parameters&... parameters) noexcept
            : detail::TaskPromise<T>(detail::NodeKind::task, parameters...) {}

        Task get_return_object(const char* in_function = __builtin_FUNCTION(),
                               std::source_location in_source = std::source_location::current(),
                               int at = __builtin_LINE()) noexcept {
            return {*this, in_function, in_source, at};
        }

    private:
        friend Task;
    };

    /// An empty task, to assign to later. Awaiting it is an error.
    Task() noexcept = default;

    /// Whether it holds a task that has not been started.
    explicit operator bool() const noexcept { return frame_.get() != nullptr; }

private:
    friend detail::Access;
    Task(promise_type& promise, const char* function, std::source_location source,
         int line) noexcept
        : frame_(promise.own(function, source, line)) {}

    detail::FramePtr frame_;
};

template <class T>
struct detail::ValueTraits<Task<T>> : CoroutineTraits<Task<T>> {};

template <class T>
struct detail::WaitFor<Task<T>> {
    static TaskCall<T> make(Task<T>&& task) noexcept {
        return TaskCall<T>{std::move(Access::frame(task))};
    }
};

} // namespace costate

template <class T, class... Parameters>
struct std::coroutine_traits<costate::Task<T>, Parameters...> {
    using promise_type =
        costate::detail::Borrowing<typename costate::Task<T>::promise_type, Parameters...>;
};
