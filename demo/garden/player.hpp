#pragma once

#include "common/game.hpp"

#include <array>

namespace demo {

struct Fruit {
    Vec2 position;
    bool picked = false;
};

struct Player {
    static constexpr float speed = 4;
    static constexpr int full_health = 3;
    static constexpr Vec2 hedge{15, 7.5F}; ///< The corner of the lawn.

    explicit Player(Scheduler& scheduler) : input(scheduler), machine(scheduler, "player") {}

    void fields(auto& f) {
        f("input", input);
        f("position", position);
        f("facing", facing);
        f("health", health);
        f("fruit", fruit);
        f("machine", machine);
    }

    Input<Action> input;
    Vec2 position;
    Vec2 facing{1, 0};
    int health = full_health;
    std::array<Fruit, 5> fruit{{{{8, 2}}, {{8, 5}}, {{-4, 5}}, {{-10, -5}}, {{4, -5}}}};
    Machine machine;
};

State picking(Player& player);
State cheering(Player& player);
State fainted(Player& player);

} // namespace demo
