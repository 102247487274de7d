#pragma once

// The layers of the keep's picture, from the back to the front.

#include "keep/keep.hpp"
#include "view/scene_view.hpp"

namespace demo::keep {

inline constexpr Colour danger = rgb(0xff5a4a);
inline constexpr Colour frost = rgb(0x6fd3ff);

/// The ground, the walls and the gate.
void draw_grounds(const Pen& pen, const Keep& keep, float now);

/// The characters, with what they see and where they are about to strike.
void draw_cast(const Pen& pen, const Keep& keep, float now);

/// Health, the hourglass, the dialogue and the menu. The pen works in pixels.
void draw_overlay(const Pen& pen, const Keep& keep);

} // namespace demo::keep
