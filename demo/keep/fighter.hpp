#pragma once

#include "common/game.hpp"
#include "keep/grounds.hpp"

namespace demo::keep {

struct Keep;

struct Blow {
    int damage = 1;
    bool heavy = false;
    Vec2 from{};
};

/// What the hero, the guards and the boss have in common.
struct Fighter {
    Fighter(Keep& world, Vec2 place, int full_health, float size);

    [[nodiscard]] bool standing() const { return health.get() > 0; }
    [[nodiscard]] bool near(float distance, const Fighter& other) const;
    void face(Vec2 place);

    /// Moves by `step`, and slides along any wall that is in the way.
    void move(Vec2 step);

    /// Faces `place` and goes `distance` towards it, but no nearer than `gap`.
    void approach(Vec2 place, float distance, float gap = 0);

    void fields(auto& f) {
        f("position", position);
        f("facing", facing);
        f("health", health);
        f("blows", blows);
    }

    Keep& keep;
    Vec2 position;
    Vec2 facing{-1, 0};
    float radius;
    float left_limit = yard.low.x; ///< Enemies stay in the yard.
    Property<int> health;
    Mailbox<Blow> blows; ///< Those that it has yet to react to. A hit-stop loses none.
};

/// Moves `fighter` by `way`, evenly over `time`.
Task<> slide(Fighter& fighter, Vec2 way, Duration time);

/// Slides `fighter` away from the blow.
Task<> recoil(Fighter& fighter, Blow blow, Duration time);

} // namespace demo::keep
