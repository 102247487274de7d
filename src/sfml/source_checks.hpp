#pragma once

#include <costate/error.hpp>
#include <costate/sfml/detail/binding_table.hpp>
#include <fmt/format.h>

#include <string_view>

namespace costate::sfml::detail {

inline bool is_axis(int code) {
    return code >= 0 && code < static_cast<int>(sf::Joystick::AxisCount);
}

/// Refuses a trigger or a side of a stick that could never work. `name` begins the message.
inline void check_source(const Source& source, std::string_view name) {
    using costate::detail::refuse;
    if (!(source.dead_zone >= 0 && source.dead_zone < 1))
        refuse(fmt::format("{} has a dead zone of {}. Pass a part of the full travel, at least 0 "
                           "and below 1, such as 0.15",
                           name, source.dead_zone));
    if (source.joystick >= sf::Joystick::Count && source.joystick != any_joystick)
        refuse(fmt::format("{} names joystick {}, which SFML does not have. Pass 0 to {}, or "
                           "sfml::any_joystick",
                           name, source.joystick, sf::Joystick::Count - 1));
    if (!is_axis(source.code) || !is_axis(source.other_axis))
        refuse(fmt::format("{} names an axis that SFML does not have. Pass one of "
                           "sf::Joystick::Axis",
                           name));
    if (source.kind != Source::Kind::axis_whole && source.code == source.other_axis)
        refuse(fmt::format("{} has the same axis for x and y. Pass two different axes, or bind a "
                           "JoystickAxis",
                           name));
}

} // namespace costate::sfml::detail
