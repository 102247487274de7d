#pragma once

#include "common/game.hpp"

#include <cstdint>

namespace demo::keep {

struct Keep;

/// The pause menu. It is in no time group, so it runs while the world is held.
struct Menu {
    enum class Item : std::uint8_t { resume, state_names };

    explicit Menu(Keep& world);

    void fields(auto& f) {
        f("input", input);
        f("selected", selected);
        f("shows_state_names", shows_state_names);
        f("machine", machine);
    }

    Keep& keep;
    Input<Action> input; ///< Its own, because it suspends the game's.
    Item selected = Item::resume;
    bool shows_state_names = true;
    Machine machine;
};

State closed(Menu& menu);
State open(Menu& menu);

} // namespace demo::keep
