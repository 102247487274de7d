#pragma once

#include "common/game.hpp"
#include "heroine/body.hpp"

#include <vector>

namespace demo {

struct Arrow {
    Vec2 position;
    float direction = 1;
};

struct Heroine {
    explicit Heroine(Scheduler& scheduler) : input(scheduler), machine(scheduler, "heroine") {}

    void shoot() { arrows.push_back({body.position + Vec2{body.facing, 1.15F}, body.facing}); }

    void fields(auto& f) {
        f("input", input);
        f("body", body);
        f("arrows", arrows);
        f("machine", machine);
    }

    Input<Action> input;
    Body body;
    std::vector<Arrow> arrows;
    Machine machine;
};

namespace heroine {
State alive(Heroine& heroine);
State firing(Heroine& heroine);
State on_ground(Heroine& heroine);
State stand(Heroine& heroine);
State sneak(Heroine& heroine);
State jump(Heroine& heroine);
State fall(Heroine& heroine);
State dive(Heroine& heroine);
} // namespace heroine

} // namespace demo
