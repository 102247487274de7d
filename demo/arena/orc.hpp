#pragma once

#include "common/game.hpp"

namespace demo {

/// It reads no input. Its attack ends by itself, and the scene picks all else with `Machine::go`.
struct Orc {
    Orc(Scheduler& scheduler, const Vec2& enemy)
        : target(enemy), struck(scheduler, "struck"), machine(scheduler, "orc") {}

    void fields(auto& f) {
        f("struck", struck);
        f("position", position);
        f("machine", machine);
    }

    const Vec2& target;
    Signal<> struck; ///< Sent as a blow lands.
    Vec2 position{5, 0};
    Machine machine;
};

namespace orc {
State idle(Orc& orc);
State walk(Orc& orc);
State run(Orc& orc);
State attack(Orc& orc);
} // namespace orc

} // namespace demo
