#pragma once

#include "common/game.hpp"

#include <costate/sfml/bindings.hpp>

#include <array>
#include <cstdint>

namespace demo {

class Session;

/// What the window does itself. None of it changes the play, so none of it is recorded.
enum class Shortcut : std::uint8_t { quit, pause, step, slower, faster, inspect, pick };

/// The keyboard, mouse and joysticks. They have a scheduler of their own, because they go on while
/// the scene is paused, rewound or replaced.
class Controls {
public:
    Controls();

    /// Feeds `session` what `event` pressed and released. A stick counts as pressed or not, so that
    /// a recording can hold all that the scene saw.
    void handle(const sf::Event& event, Session& session);

    /// Whether the latest event pressed `shortcut`.
    [[nodiscard]] bool take(Shortcut shortcut) { return shortcuts_.take(shortcut); }

private:
    Scheduler scheduler_;
    Input<Action> actions_{scheduler_};
    Input<Shortcut> shortcuts_{scheduler_};
    sfml::Bindings<Action> action_keys_{actions_};
    sfml::Bindings<Shortcut> shortcut_keys_{shortcuts_};
    std::array<bool, action_count> fed_{};
};

} // namespace demo
