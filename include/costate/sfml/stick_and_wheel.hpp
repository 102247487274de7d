#pragma once

#include <costate/sfml/joystick.hpp>

#include <SFML/Window/Joystick.hpp>

#include <cstdint>

namespace costate::sfml {

/// Two axes that feed four actions: left, right, up and down. All four read 0 while the stick is
/// within `dead_zone` of the centre. Outside that circle each action reads the component of the
/// stick's position in its own direction. A position beyond the unit circle is scaled back to it,
/// so a diagonal is no faster.
struct JoystickStick {
    sf::Joystick::Axis x = sf::Joystick::Axis::X;
    sf::Joystick::Axis y = sf::Joystick::Axis::Y;
    unsigned joystick = any_joystick;
    float dead_zone = 0.15F;
};

/// A direction in which the mouse wheel turns. Each notch is a press and a release. A touchpad's
/// fractions of a notch add up until it turns the other way.
enum class MouseWheel : std::uint8_t { up, down, left, right };

} // namespace costate::sfml
