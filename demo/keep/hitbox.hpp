#pragma once

#include "keep/fighter.hpp"

namespace demo::keep {

/// A circle around the boss that hurts the hero. Like a physics engine's, it knows nothing of the
/// boss's states, and stays on until it is switched off.
struct Hitbox {
    static constexpr Duration spent_time = 1s;

    explicit Hitbox(Keep& world);

    /// It is on while the result lives, except while the state that keeps it is frozen.
    [[nodiscard]] auto switch_on(float size) {
        return while_active([this, size] { radius = size; }, [this] { radius = 0; });
    }

    void fields(auto& f) {
        f("radius", radius);
        f("machine", machine);
    }

    Keep& keep;
    float radius = 0;
    Machine machine;
};

State armed(Hitbox& hitbox);
State spent(Hitbox& hitbox);

} // namespace demo::keep
