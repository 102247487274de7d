#pragma once

#include <costate/input.hpp>
#include <costate/sfml/detail/binding_table.hpp>
#include <costate/sfml/joystick.hpp>
#include <costate/sfml/stick_and_wheel.hpp>

#include <SFML/Window/Event.hpp>

#include <cstdint>
#include <type_traits>

namespace costate::sfml {

/// Feeds an `Input` from a window's events. The `Input` must outlive it.
///
/// An action may be bound to several sources. Its amount is that of the strongest, so it is down
/// while any of them is. A source may have several actions. Key repeat is never a press.
template <class Action>
    requires std::is_enum_v<Action>
class Bindings {
public:
    explicit Bindings(Input<Action>& input) : input_(&input) {}

    /// Binds the key that has this meaning in the player's keyboard layout.
    void bind(sf::Keyboard::Key key, Action action) {
        table_.bind({Kind::key, static_cast<int>(key)}, id(action));
    }

#if COSTATE_DETAIL_HAS_SCANCODES
    /// Binds the key at this place, whatever the layout. Needs SFML 2.6 or later.
    void bind(sf::Keyboard::Scancode key, Action action) {
        table_.bind({Kind::scancode, static_cast<int>(key)}, id(action));
    }
#endif

    void bind(sf::Mouse::Button button, Action action) {
        table_.bind({Kind::mouse, static_cast<int>(button)}, id(action));
    }

    void bind(JoystickButton button, Action action) {
        table_.bind({Kind::button, static_cast<int>(button.button), button.joystick}, id(action));
    }

    void bind(JoystickAxis axis, Action action) {
        const Kind half = axis.direction == Direction::plus ? Kind::axis_plus : Kind::axis_minus;
        const Kind kind = axis.direction == Direction::whole ? Kind::axis_whole : half;
        table_.bind({kind, static_cast<int>(axis.axis), axis.joystick, axis.dead_zone}, id(action));
    }

    void bind(JoystickStick stick, Action left, Action right, Action up, Action down) {
        const int x = static_cast<int>(stick.x);
        const int y = static_cast<int>(stick.y);
        table_.bind({Kind::stick_minus, x, stick.joystick, stick.dead_zone, y}, id(left));
        table_.bind({Kind::stick_plus, x, stick.joystick, stick.dead_zone, y}, id(right));
        table_.bind({Kind::stick_minus, y, stick.joystick, stick.dead_zone, x}, id(up));
        table_.bind({Kind::stick_plus, y, stick.joystick, stick.dead_zone, x}, id(down));
    }

    void bind(MouseWheel wheel, Action action) {
        table_.bind({Kind::wheel, static_cast<int>(wheel)}, id(action));
    }

    /// Forgets every source of `action`, and releases it.
    void unbind(Action action) {
        table_.unbind(id(action));
        input_->release(action);
    }

    /// Call it with every event of the window. Unplugging a joystick releases what it held. Losing
    /// focus releases everything, and joysticks and the wheel are ignored until focus returns. A
    /// stick or an axis that is being held when focus returns counts at once.
    void handle(const sf::Event& event) {
        for (const detail::BindingTable::Change& change : table_.handle(event))
            input_->set(static_cast<Action>(change.action), change.amount);
    }

private:
    using Kind = detail::Source::Kind;

    static std::int64_t id(Action action) { return static_cast<std::int64_t>(action); }

    Input<Action>* input_;
    detail::BindingTable table_;
};

} // namespace costate::sfml
