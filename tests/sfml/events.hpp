#pragma once

// Events as a window would report them, for SFML 2 and 3.

#include <SFML/Config.hpp>
#include <SFML/Window/Event.hpp>

namespace events {

using sf::Event;

#if SFML_VERSION_MAJOR >= 3

inline Event key(sf::Keyboard::Key code, bool down) {
    return down ? Event{Event::KeyPressed{code}} : Event{Event::KeyReleased{code}};
}

inline Event scancode(sf::Keyboard::Scancode code, bool down) {
    const auto unknown = sf::Keyboard::Key::Unknown;
    return down ? Event{Event::KeyPressed{unknown, code}}
                : Event{Event::KeyReleased{unknown, code}};
}

inline Event mouse(sf::Mouse::Button button, bool down) {
    return down ? Event{Event::MouseButtonPressed{button, {}}}
                : Event{Event::MouseButtonReleased{button, {}}};
}

inline Event wheel(float delta, bool vertical = true) {
    using sf::Mouse::Wheel;
    return Event::MouseWheelScrolled{vertical ? Wheel::Vertical : Wheel::Horizontal, delta, {}};
}

inline Event button(unsigned joystick, unsigned number, bool down) {
    return down ? Event{Event::JoystickButtonPressed{joystick, number}}
                : Event{Event::JoystickButtonReleased{joystick, number}};
}

inline Event stick(unsigned joystick, sf::Joystick::Axis axis, float position) {
    return Event::JoystickMoved{joystick, axis, position};
}

inline Event unplug(unsigned joystick) {
    return Event::JoystickDisconnected{joystick};
}

inline Event focus(bool gained) {
    return gained ? Event{Event::FocusGained{}} : Event{Event::FocusLost{}};
}

#else

inline Event of_type(Event::EventType type) {
    Event event{};
    event.type = type;
    return event;
}

inline Event key(sf::Keyboard::Key code, bool down) {
    Event event = of_type(down ? Event::KeyPressed : Event::KeyReleased);
    event.key = {};
    event.key.code = code;
    return event;
}

#if SFML_VERSION_MINOR >= 6
inline Event scancode(sf::Keyboard::Scancode code, bool down) {
    Event event = key(sf::Keyboard::Unknown, down);
    event.key.scancode = code;
    return event;
}
#endif

inline Event mouse(sf::Mouse::Button button, bool down) {
    Event event = of_type(down ? Event::MouseButtonPressed : Event::MouseButtonReleased);
    event.mouseButton = {button, 0, 0};
    return event;
}

inline Event wheel(float delta, bool vertical = true) {
    Event event = of_type(Event::MouseWheelScrolled);
    event.mouseWheelScroll = {vertical ? sf::Mouse::VerticalWheel : sf::Mouse::HorizontalWheel,
                              delta, 0, 0};
    return event;
}

inline Event button(unsigned joystick, unsigned number, bool down) {
    Event event = of_type(down ? Event::JoystickButtonPressed : Event::JoystickButtonReleased);
    event.joystickButton = {joystick, number};
    return event;
}

inline Event stick(unsigned joystick, sf::Joystick::Axis axis, float position) {
    Event event = of_type(Event::JoystickMoved);
    event.joystickMove = {joystick, axis, position};
    return event;
}

inline Event unplug(unsigned joystick) {
    Event event = of_type(Event::JoystickDisconnected);
    event.joystickConnect = {joystick};
    return event;
}

inline Event focus(bool gained) {
    return of_type(gained ? Event::GainedFocus : Event::LostFocus);
}

#endif

} // namespace events
