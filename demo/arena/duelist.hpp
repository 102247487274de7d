#pragma once

#include "common/game.hpp"

namespace demo {

/// Fighters stay in the rectangle from `-arena_corner` to `arena_corner`.
inline constexpr Vec2 arena_corner{10, 3.6F};

struct Duelist {
    explicit Duelist(Scheduler& scheduler)
        : input(scheduler), struck(scheduler, "struck"), machine(scheduler, "duelist") {}

    void fields(auto& f) {
        f("input", input);
        f("struck", struck);
        f("position", position);
        f("facing", facing);
        f("animation", animation);
        f("machine", machine);
    }

    Input<Action> input;
    Signal<> struck; ///< Sent as a blow lands.
    Vec2 position{-5, 0};
    Vec2 facing{1, 0};
    float animation = 0; ///< How far the current animation has played, from 0 to 1.
    Machine machine;
};

namespace duelist {
State idle(Duelist& duelist);
State run(Duelist& duelist);
State attack_a(Duelist& duelist);
State attack_b(Duelist& duelist);
State attack_c(Duelist& duelist);
State jump(Duelist& duelist);
} // namespace duelist

} // namespace demo
