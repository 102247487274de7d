#include "view/controls.hpp"

#include "play/session.hpp"

namespace demo {
namespace {

using Key = sf::Keyboard::Key;
using Axis = sf::Joystick::Axis;
using sfml::Direction;
using sfml::JoystickAxis;
using sfml::JoystickButton;

template <class Enum, class... Sources>
void bind_all(sfml::Bindings<Enum>& bindings, Enum action, Sources... sources) {
    (bindings.bind(sources, action), ...);
}

} // namespace

// One table serves every scene: the session drops the actions that its scene lacks.
Controls::Controls() {
    auto& keys = action_keys_;
    bind_all(keys, Action::left, Key::A, Key::Left, JoystickAxis{Axis::X, Direction::minus});
    bind_all(keys, Action::right, Key::D, Key::Right, JoystickAxis{Axis::X, Direction::plus});
    bind_all(keys, Action::up, Key::W, Key::Up, JoystickAxis{Axis::Y, Direction::minus});
    bind_all(keys, Action::down, Key::S, Key::Down, JoystickAxis{Axis::Y, Direction::plus});
    bind_all(keys, Action::rewind, Key::Backspace, JoystickButton{4});
    bind_all(keys, Action::sprint, Key::LShift, Key::RShift, JoystickButton{5});
    bind_all(keys, Action::attack, Key::J, JoystickButton{2});
    bind_all(keys, Action::defend, Key::I, JoystickButton{1});
    bind_all(keys, Action::attack_a, Key::Num1, Key::Numpad1, JoystickButton{2});
    bind_all(keys, Action::attack_b, Key::Num2, Key::Numpad2, JoystickButton{3});
    bind_all(keys, Action::attack_c, Key::Num3, Key::Numpad3, JoystickButton{1});
    bind_all(keys, Action::jump, Key::Space, Key::B, JoystickButton{0});
    bind_all(keys, Action::orc_walk, Key::Z);
    bind_all(keys, Action::orc_run, Key::X);
    bind_all(keys, Action::orc_attack, Key::C);
    bind_all(keys, Action::fire, Key::F, JoystickButton{2});
    bind_all(keys, Action::heavy, Key::K, JoystickButton{3});
    bind_all(keys, Action::dodge, Key::Space, JoystickButton{0});
    bind_all(keys, Action::slow, Key::L, JoystickButton{1});
    bind_all(keys, Action::skip, Key::Enter, JoystickButton{6});
    bind_all(keys, Action::answer_1, Key::Num1, Key::Numpad1, JoystickButton{4});
    bind_all(keys, Action::answer_2, Key::Num2, Key::Numpad2, JoystickButton{5});
    bind_all(keys, Action::menu, Key::M, JoystickButton{7});
    bind_all(keys, Action::restart, Key::R);
    bind_all(keys, Action::next_scene, Key::Tab);

    bind_all(shortcut_keys_, Shortcut::quit, Key::Escape);
    bind_all(shortcut_keys_, Shortcut::pause, Key::P);
    bind_all(shortcut_keys_, Shortcut::step, Key::Period);
    bind_all(shortcut_keys_, Shortcut::slower, Key::Hyphen, Key::Subtract);
    bind_all(shortcut_keys_, Shortcut::faster, Key::Equal, Key::Add);
    bind_all(shortcut_keys_, Shortcut::inspect, Key::F1);
    bind_all(shortcut_keys_, Shortcut::pick, sf::Mouse::Button::Left);
}

void Controls::handle(const sf::Event& event, Session& session) {
    action_keys_.handle(event);
    shortcut_keys_.handle(event);
    scheduler_.tick(0s); // delivers it
    for (std::size_t i = 0; i < action_count; ++i) {
        const auto action = static_cast<Action>(i);
        if (fed_[i] != actions_.down(action)) {
            fed_[i] = !fed_[i];
            session.feed(action == Action::next_scene ? session.entry().action_to_next() : action,
                         fed_[i]);
        }
    }
}

} // namespace demo
