#pragma once

#include <costate/detail/node.hpp>
#include <costate/detail/poll.hpp>
#include <costate/detail/wait_for.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// Fills in the `Poll` of a wait.
using Bind = void (*)(Wait& wait, Poll& poll) noexcept;

struct Condition : Wait {
    explicit Condition(Label condition_label = Label::until) noexcept
        : Wait(NodeKind::condition, condition_label) {}

    Bind bind = nullptr;
};

/// A wait for the update step.
struct Update : Wait {
    using Wait::Wait;

    /// If it began during an update step, which it then sits out, the mark of that step.
    std::uint32_t sits_out = 0;
};

struct EachFrame : Update {
    EachFrame() noexcept : Update(NodeKind::each_frame, Label::each_frame) {}

    Bind bind = nullptr;
};

struct Tween : Timer {
    explicit Tween(RawDuration span) noexcept : Timer(span, NodeKind::tween, Label::over) {}

    Bind bind = nullptr;
    /// It has reported progress 0, which a thaw does not repeat.
    bool begun = false;
};

/// Whether calling a copy of `F` is the same as calling `F`: it is a function pointer, or a lambda
/// (nothing else lacks assignment) that is not `mutable` and captures little, and trivially.
template <class F>
concept CopyToPoll =
    sizeof(F) <= sizeof(Poll::closure) && alignof(F) <= alignof(void*) &&
    std::is_trivially_copy_constructible_v<F> && std::is_trivially_destructible_v<F> &&
    (std::is_pointer_v<F> || std::is_empty_v<F> || !std::is_copy_assignable_v<F>) &&
    (std::is_invocable_v<const F&> || std::is_invocable_v<const F&, float>);

/// `Base` (a `Condition`, `EachFrame` or `Tween`) with its callable.
template <class Base, class F>
struct [[nodiscard]] Calling : Base {
    template <class G, class... Args>
        requires std::is_constructible_v<F, G>
    explicit Calling(G&& callable, Args... args) : Base(args...), fn(std::forward<G>(callable)) {
        this->bind = [](Wait& wait, Poll& poll) noexcept {
            F& own = static_cast<Calling&>(wait).fn;
            if constexpr (CopyToPoll<F>)
                ::new (static_cast<void*>(poll.closure)) F(own);
            else
                ::new (static_cast<void*>(poll.closure)) F*(detail::address_of(own));
            poll.call = &call;
        };
    }

    static bool call(Sweep& sweep) {
        return sweep.run(
            &call, [argument = sweep.argument](void* closure) { return ends(closure, argument); });
    }

    static bool ends(void* closure, [[maybe_unused]] float argument) {
        F* target = nullptr;
        if constexpr (CopyToPoll<F>)
            target = std::launder(static_cast<F*>(closure));
        else
            target = *std::launder(static_cast<F**>(closure));

        if constexpr (std::is_same_v<Base, Condition>) {
            return static_cast<bool>((*target)());
        } else {
            static_cast<void>((*target)(argument));
            return false;
        }
    }

    F fn;
};

} // namespace costate::detail
