#pragma once

#include "common/vec2.hpp"

#include <algorithm>
#include <array>

namespace demo {

/// A floor that can be jumped through from below.
struct Platform {
    float left = 0;
    float right = 0;
    float top = 0;
};

inline constexpr float level_edge = 10;
inline constexpr auto platforms = std::to_array<Platform>(
    {{-12, -4, 2}, {-0.5F, 2.5F, 2}, {4.5F, 7.5F, 3.8F}, {-12, 12, 0}}); // the ground is last

/// The heroine's physics.
struct Body {
    static constexpr float gravity = 25;

    /// Moves sideways by `distance`, perhaps off a ledge.
    void walk(float distance) {
        if (distance != 0)
            facing = distance > 0 ? 1.0F : -1.0F;
        position.x = std::clamp(position.x + distance, -level_edge, level_edge);
    }

    /// Applies gravity, and stops on the highest platform on the way down.
    void drop(float dt) {
        const float floor = floor_below();
        position.y = std::max(floor, position.y + ((rise - (gravity * dt / 2)) * dt));
        rise = position.y > floor ? rise - (gravity * dt) : 0;
    }

    [[nodiscard]] bool grounded() const { return rise <= 0 && position.y <= floor_below(); }

    [[nodiscard]] float floor_below() const {
        float floor = 0;
        for (const Platform& under : platforms)
            if (under.left <= position.x && position.x <= under.right && under.top <= position.y)
                floor = std::max(floor, under.top);
        return floor;
    }

    Vec2 position{-7, 2}; ///< Of her feet.
    float rise = 0;       ///< Upward speed.
    float facing = 1;
};

} // namespace demo
