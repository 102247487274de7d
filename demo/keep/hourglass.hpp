#pragma once

#include "common/game.hpp"

namespace demo::keep {

struct Keep;

/// The hermit's gift, which slows every enemy. Its machine runs once the hero has it.
struct Hourglass {
    static constexpr double enemy_speed = 0.25;
    static constexpr Duration running_time = 5s;
    static constexpr Duration refill_time = 8s;

    explicit Hourglass(Keep& world);

    void fields(auto& f) { f("machine", machine); }

    Keep& keep;
    Machine machine;
};

State full(Hourglass& glass);
State running(Hourglass& glass);
State refilling(Hourglass& glass);

} // namespace demo::keep
