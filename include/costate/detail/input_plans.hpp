#pragma once

// What `Input::pressed` and the like give, and the waits that are made of those.

#include <costate/detail/gcc12.hpp>
#include <costate/detail/input_channel.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/promise.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// `Base` with its share of the channel.
template <class Base>
struct InputWait : Base {
    template <class P>
    explicit InputWait(P& plan)
        : Base(plan.kind, plan.channel.get(), plan.target()), reference(std::move(plan.channel)) {
        if (!reference.get())
            refuse_used_wait();
        this->namer = P::namer;
        this->buffer = plan.buffer;
    }

    WaitShare<Channel> reference;
};

template <class Base, class F>
struct FilteredWait : InputWait<Base> {
    template <class P>
    FilteredWait(P& plan, F&& predicate) : InputWait<Base>(plan), filter(std::move(predicate)) {
        this->wanted = [](InputListener& self) {
            return static_cast<bool>(static_cast<FilteredWait&>(self).filter());
        };
    }

    F filter;
};

/// `Awaited` is an `Action`, or a `TimedCombo` of them.
template <class Action, class Awaited = Action>
struct [[nodiscard]] InputPlan : Plan {
    using Base = std::conditional_t<std::is_enum_v<Awaited>, InputListener, ComboListener>;
    static constexpr ActionNamer namer = namer_of<Action>();

    InputPlan(WaitKind which, Channel* input, const Awaited& actions,
              Duration look_back = Duration{-1})
        : channel(share(input)), kind(which), awaited(actions), buffer(look_back) {}

    [[nodiscard]] decltype(auto) target() const noexcept {
        if constexpr (std::is_enum_v<Awaited>)
            return static_cast<ActionId>(awaited);
        else
            return (awaited);
    }

    InputWait<Base> make() && { return InputWait<Base>{*this}; }

    WaitShare<Channel> channel;
    WaitKind kind;
    Awaited awaited;
    Duration buffer;
};

template <class P, class F>
struct [[nodiscard]] FilteredPlan : Plan {
    template <class G>
    FilteredPlan(P&& unfiltered, G&& predicate)
        : plan(std::move(unfiltered)), filter(std::forward<G>(predicate)) {}

    FilteredWait<typename P::Base, F> make() && { return {plan, std::move(filter)}; }

    P plan;
    F filter;
};

/// The plan of a wait that takes a press.
template <class Action, class Awaited = Action>
struct [[nodiscard]] PressPlan : InputPlan<Action, Awaited> {
    using InputPlan<Action, Awaited>::InputPlan;

    /// Leaves a press that `wanted()` declines to later branches and to the buffer. A wait with a
    /// buffer takes it from there if `wanted()` turns true in time.
    template <std::predicate F>
    FilteredPlan<InputPlan<Action, Awaited>, std::decay_t<F>> when(F&& predicate) && {
        gcc12::check_callable<F>();
        return {std::move(*this), std::forward<F>(predicate)};
    }

    COSTATE_DETAIL_REFUSE(Wait, when(...) &&,
                          "when takes a plain function, not a coroutine, that "
                          "returns bool, as in when([&] { return on_ground; })");
};

} // namespace costate::detail
