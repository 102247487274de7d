#pragma once

#include "view/pen.hpp"

#include <cstdint>

namespace demo {

enum class Hat : std::uint8_t { straw, helmet, feather, tusks, ponytail, hood, horns };
enum class Tool : std::uint8_t { basket, sword, club, bow, spear, staff, hammer };

struct Outfit {
    Colour skin;
    Colour shirt;
    Colour legs;
    Colour trim;
    Hat hat;
    Tool tool;
};

/// Angles are in radians.
struct Pose {
    float crouch = 0;  ///< From 0, upright, to 1.
    float stride = 0;  ///< How far the feet swing.
    float phase = 0;   ///< Where they are in their swing.
    float lean = 0;    ///< Forwards.
    float arm = -0.9F; ///< Up from straight ahead.
    float wrist = 1.5F;
    float shield = -1; ///< From 0, at the side, to 1, raised. Negative for none.
    bool airborne = false;
};

/// A person about 1.9 units tall, with feet at the pen's origin, facing along its `x`.
void draw_figure(const Pen& pen, const Outfit& outfit, const Pose& pose);

void draw_shadow(const Pen& pen, Vec2 centre, float radius);

/// About 0.7 units wide, around the pen's origin.
void draw_heart(const Pen& pen, bool is_full);

/// Three blades of grass, `gap` apart, that stand on the pen's origin.
void draw_tuft(const Pen& pen, float gap, float height, Colour colour);

/// Raises the arm and brings it down, so that the blow lands at `progress` 0.5. Returns how strong
/// the blade's trail is, from 0 to 1.
float pose_swing(Pose& pose, float progress);

/// The trail of a swing, for a figure drawn with the same pen.
void draw_trail(const Pen& pen, const Pose& pose, float strength, Colour colour);

} // namespace demo
