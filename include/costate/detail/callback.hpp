#pragma once

// The waits that call a user's function: `until`, `each_frame` and `over`.

#include <costate/detail/node.hpp>
#include <costate/detail/poll.hpp>
#include <costate/detail/wait_for.hpp>

#include <cstddef>
#include <new>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

namespace costate {
class State;
}

namespace costate::detail {

struct Condition : Wait {
    explicit Condition(WaitKind which = WaitKind::until) noexcept : Wait(which) {}

    Poll poll;
};

struct EachFrame : Wait {
    explicit EachFrame(WaitKind which = WaitKind::each_frame) noexcept : Wait(which) {}

    Poll poll;
};

struct Tween : Timer {
    explicit Tween(RawDuration span = Duration{}) noexcept : Timer(span, WaitKind::over) {}

    Poll poll;
    /// How much of its length had passed at its latest call. Negative before the first.
    Duration reported{-1};
};

/// A string literal that says what a wait is for, and where it was written.
struct Label {
    /// An error here means that a label is not a string literal. Text made at run time is not kept.
    consteval Label(const char* string_literal,
                    std::source_location written_at = std::source_location::current()) noexcept
        : text(string_literal), source(written_at) {}

    const char* text;
    std::source_location source;
};

/// `Base` (a `Condition`, `EachFrame` or `Tween`) with a label. It is a kind of its own, so that a
/// wait with no label needs no room for one.
template <class Base>
struct Labelled : Base {
    template <class... Args>
    Labelled(WaitKind which, Label given, Args... args) noexcept : Base(args...), label(given) {
        this->wait_kind = which;
    }

    Label label;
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

template <class F>
using UpdateResult = std::remove_cvref_t<std::invoke_result_t<std::decay_t<F>&, float>>;

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Whether what the function of an `each_frame` returns can end its wait.
template <class F>
concept EndsUpdates = std::is_same_v<UpdateResult<F>, bool> || is_optional<UpdateResult<F>>;

/// Calls the `F` that a closure holds or points to, and returns whether that ends the wait.
template <class Base, class F>
bool call_closure(void* closure, [[maybe_unused]] std::size_t index,
                  [[maybe_unused]] const Sweep& sweep) {
    F* target = nullptr;
    if constexpr (FitsInPoll<F>)
        target = std::launder(static_cast<F*>(closure));
    else
        target = *std::launder(static_cast<F**>(closure));

    if constexpr (std::is_base_of_v<Condition, Base>) {
        return static_cast<bool>((*target)());
    } else if constexpr (std::is_same_v<UpdateResult<F>, bool>) {
        return (*target)(float{sweep.arguments[index]});
    } else {
        static_cast<void>((*target)(float{sweep.arguments[index]}));
        return false;
    }
}

/// `Base` (a `Condition`, `EachFrame` or `Tween`, labelled or not) with its callable.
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

/// An `EachFrame`, labelled or not, that ends with the first value that its function returns.
template <class Base, class F>
struct [[nodiscard]] Giving : Base {
    using Result = typename UpdateResult<F>::value_type;
    using Stored = Result;

    template <class G, class... Args>
        requires std::is_constructible_v<F, G>
    explicit Giving(G&& callable, Args... args) : Base(args...), fn(std::forward<G>(callable)) {}

    static bool update(void* closure, std::size_t index, const Sweep& sweep) {
        Giving& self = **std::launder(static_cast<Giving**>(closure));
        UpdateResult<F> given = self.fn(float{sweep.arguments[index]});
        if (!given)
            return false;
        if constexpr (std::is_same_v<Result, State>) {
            if (!*given)
                return false;
        }
        self.store(std::move(*given));
        return true;
    }

    void link() noexcept {
        this->poll.call = &call_polls<&update>;
        ::new (static_cast<void*>(this->poll.closure)) Giving*(this);
    }

    Result result() { return std::move(*value); }
    [[nodiscard]] const Result* stored() const noexcept { return detail::address_of(*value); }
    void store(Result&& given) { value.emplace(std::move(given)); }

    F fn;
    std::optional<Result> value;
};

template <class Base, class F>
using Updating = std::conditional_t<is_optional<UpdateResult<F>>, Giving<Base, std::decay_t<F>>,
                                    Calling<Base, std::decay_t<F>>>;

} // namespace costate::detail
