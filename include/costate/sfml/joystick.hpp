#pragma once

#include <SFML/Window/Joystick.hpp>

#include <cstdint>

namespace costate::sfml {

/// In place of a joystick's index: whichever joystick is used.
inline constexpr unsigned any_joystick = ~0U;

/// A joystick's button, by SFML's number for it.
struct JoystickButton {
    unsigned button = 0;
    unsigned joystick = any_joystick;
};

/// The side of an axis's centre. On a stick, left and up are `minus`. `whole` is the axis from end
/// to end, for a trigger that rests at -100. On Windows an Xbox pad's triggers do not: they are the
/// two halves of Z.
enum class Direction : std::uint8_t { minus, plus, whole };

/// One half of a joystick's axis. Its amount is the distance from the centre, 0 to 1, and reads 0
/// inside the dead zone, because a stick at rest is seldom centred. With `Direction::whole` it is
/// all of the axis, and both the amount and the dead zone are measured from the minus end.
struct JoystickAxis {
    sf::Joystick::Axis axis = sf::Joystick::Axis::X;
    Direction direction = Direction::plus;
    unsigned joystick = any_joystick;
    float dead_zone = 0.15F;
};

} // namespace costate::sfml
