#pragma once

// For the files of states that `costate_live_states` builds. It includes no JSON.

#include <costate/costate.hpp>
#include <costate/detail/listed_function.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace costate {

/// Lists states as a `Saves` does. The game lists the types of values, with `Saves::types`.
class StateList {
public:
    template <auto... Functions>
        requires(Listable<Functions> && ...)
    void states() {
        (state<Functions>({}), ...);
    }

    /// Lists one under a given name: a template, an overload, or a state that has been renamed.
    template <auto Function>
        requires Listable<Function>
    void state(std::string_view name) {
        add(name, detail::ShapeOfFunction<Function>::template list<Function>());
    }

protected:
    ~StateList() = default;

private:
    virtual void add(std::string_view name, const detail::ListedFunction& function) = 0;
};

namespace detail {

/// All that a game knows of its files of states.
struct LiveStates {
    void (*list)(StateList& list);
    void (*start)(void* game);
    TypeKey game;
    std::size_t game_size;
};

template <auto Start, class Game>
constexpr LiveStates describe_states(void (*list)(StateList&), void (*)(Game&)) noexcept {
    return {list,
            [](void* game) { Start(*static_cast<Game*>(game)); },
            {&type_tag<std::remove_cv_t<Game>>},
            sizeof(Game)};
}

} // namespace detail
} // namespace costate

extern "C" const costate::detail::LiveStates costate_live_states;

/// Names the function that lists the states, `void list(StateList&)`, and the one that starts the
/// game, `void start(Game&)`. Write it once, outside all namespaces.
#define COSTATE_LIVE_STATES(list, start)                                                           \
    constinit const ::costate::detail::LiveStates costate_live_states =                            \
        ::costate::detail::describe_states<start>(list, start)
