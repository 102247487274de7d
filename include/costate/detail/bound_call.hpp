#pragma once

#include <costate/detail/frame.hpp>
#include <costate/detail/pack.hpp>
#include <costate/state.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace costate {

/// A function, member function or lambda that makes a `State` from `args`. Arguments that are
/// rvalues are stored, so `F` may take them in any way.
template <class F, class... Args>
concept StateFunction = std::is_invocable_r_v<State, std::decay_t<F>&, Args...> ||
                        std::is_invocable_r_v<State, std::decay_t<F>&, Args&...>;

namespace detail {

template <class F, class... Args>
State invoke_state(F& fn, Args&&... args) {
    if constexpr (!std::is_invocable_v<F&, Args...>)
        return detail::invoke_state(fn, args...);
    else if constexpr (std::is_member_pointer_v<F>)
        return std::apply(fn, std::forward_as_tuple(std::forward<Args>(args)...));
    else
        return fn(std::forward<Args>(args)...);
}

/// A state function with its rvalue arguments, and references to the others.
template <class F, class... Args>
struct BoundCall final : KeepAlive {
    template <class G>
    BoundCall(Role call_role, G&& callable, Args&&... values)
        : KeepAlive(call_role, sizeof(BoundCall)), fn(std::forward<G>(callable)),
          args{{std::forward<Args>(values)}...} {
        note_owner(fn);
        if constexpr (!std::is_trivially_destructible_v<F> ||
                      (!std::is_trivially_destructible_v<Args> || ...)) {
            tag_block(TagKind::kept, this, sizeof(BoundCall), nullptr,
                      // NOLINTNEXTLINE(bugprone-use-after-move): only the address is taken.
                      {borrowed_address<Args>(values)...});
        }
    }

    State operator()() {
        return args.apply([this](std::remove_reference_t<Args>&... values) {
            (note_if_owned<Args>(values), ...);
            return detail::invoke_state(fn, std::forward<Args>(values)...);
        });
    }

    F fn;
    Pack<Args...> args;
};

/// Makes `fn(args...)`, and has its frame keep `fn` and the rvalues alive.
template <class F, class... Args>
Frame* make_state(KeepAlive::Role role, F&& fn, Args&&... args) {
    using Fn = std::decay_t<F>;
    if constexpr ((std::is_pointer_v<Fn> || std::is_member_pointer_v<Fn>) &&
                  (std::is_lvalue_reference_v<Args> && ...)) {
        State state = detail::invoke_state(fn, args...);
        return Access::release(state);
    } else {
        auto* call =
            new BoundCall<Fn, Args...>{role, std::forward<F>(fn), std::forward<Args>(args)...};
        Owned<KeepAlive> kept{call};
        State state = (*call)();
        Frame* frame = Access::release(state);
        if (frame) {
            call->next = frame->kept;
            frame->kept = kept.release();
        }
        return frame;
    }
}

/// Passes `start` a `StateFactory` of `fn(args...)` that keeps them alive through all successors.
template <class Start, class F, class... Args>
decltype(auto) with_factory(Start start, F&& fn, Args&&... args) {
    auto make = [&] {
        return make_state(KeepAlive::Role::for_successors, std::forward<F>(fn),
                          std::forward<Args>(args)...);
    };
    return start(StateFactory::of(make));
}

} // namespace detail
} // namespace costate
