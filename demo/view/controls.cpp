#include "view/controls.hpp"

#include "play/session.hpp"

#include <costate/sfml/stick_and_wheel.hpp>

#include <utility>

namespace demo {
namespace {

using Key = sf::Keyboard::Key;
using sfml::JoystickButton;

template <class Enum, class... Sources>
void bind_all(sfml::Bindings<Enum>& bindings, Enum action, Sources... sources) {
    (bindings.bind(sources, action), ...);
}

} // namespace

// One table serves every scene: the session drops the actions that its scene lacks.
Controls::Controls() {
    auto& keys = action_keys_;
    keys.bind(sfml::JoystickStick{}, Action::left, Action::right, Action::up, Action::down);
    bind_all(keys, Action::left, Key::A, Key::Left);
    bind_all(keys, Action::right, Key::D, Key::Right);
    bind_all(keys, Action::up, Key::W, Key::Up);
    bind_all(keys, Action::down, Key::S, Key::Down);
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

    bind_all(shortcut_keys_, Shortcut::rewind, Key::Backspace, JoystickButton{4});
    bind_all(shortcut_keys_, Shortcut::restart, Key::R);
    bind_all(shortcut_keys_, Shortcut::next_scene, Key::Tab);
    bind_all(shortcut_keys_, Shortcut::quit, Key::Escape);
    bind_all(shortcut_keys_, Shortcut::pause, Key::P);
    bind_all(shortcut_keys_, Shortcut::step, Key::Period);
    bind_all(shortcut_keys_, Shortcut::slower, Key::Hyphen, Key::Subtract);
    bind_all(shortcut_keys_, Shortcut::faster, Key::Equal, Key::Add);
    bind_all(shortcut_keys_, Shortcut::inspect, Key::F1);
    bind_all(shortcut_keys_, Shortcut::debug, Key::F2);
    bind_all(shortcut_keys_, Shortcut::save, Key::F5);
    bind_all(shortcut_keys_, Shortcut::load, Key::F9);
    bind_all(shortcut_keys_, Shortcut::pick, sf::Mouse::Button::Left);
}

void Controls::handle(const sf::Event& event, Session& session) {
    shortcut_keys_.handle(event);
    if (paused())
        meanwhile_.push_back(event);
    else
        action_keys_.handle(event);
    feed(session);
}

void Controls::pause() {
    actions_.suspend();
}

void Controls::step(Session& session) {
    actions_.resume();
    for (const sf::Event& event : std::exchange(meanwhile_, {})) {
        action_keys_.handle(event);
        feed(session);
    }
    actions_.suspend();
    session.step();
}

void Controls::resume(Session& session) {
    for (const sf::Event& event : std::exchange(meanwhile_, {}))
        action_keys_.handle(event);
    actions_.resume();
    feed(session);
}

void Controls::feed(Session& session) {
    scheduler_.tick(0s); // delivers what has been handled
    for (std::size_t i = 0; i < action_count; ++i) {
        const auto action = static_cast<Action>(i);
        const bool has_changed = action == Action::rewind
                                     ? fed_[i] != shortcuts_.down(Shortcut::rewind)
                                     : !paused() && fed_[i] != actions_.down(action);
        if (has_changed) {
            fed_[i] = !fed_[i];
            session.feed(action, fed_[i]);
        }
    }
}

} // namespace demo
