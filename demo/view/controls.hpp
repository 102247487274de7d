#pragma once

#include "common/game.hpp"

#include <costate/sfml/bindings.hpp>

#include <cstdint>
#include <vector>

namespace demo {

class Session;

/// What the window does itself, even in a pause. Only the last five change the play, and are
/// recorded.
enum class Shortcut : std::uint8_t {
    quit,
    pause,
    step,
    slower,
    faster,
    inspect,
    debug,
    pick,
    rewind,
    restart,
    next_scene,
    save,
    load
};

/// The keyboard, mouse and joysticks. They have a scheduler of their own, because they go on while
/// the scene is paused, rewound or replaced.
class Controls {
public:
    Controls();

    /// Feeds `session` what `event` pressed and released. A stick counts as pressed or not, so that
    /// a recording can hold all that the scene saw.
    void handle(const sf::Event& event, Session& session);

    /// Holds back the scene's keys, except that of `rewind`, until `step` or `resume`.
    void pause();
    [[nodiscard]] bool paused() const { return actions_.suspended(); }

    /// In a pause, plays one tick with the keys that were pressed and released meanwhile.
    void step(Session& session);

    /// Ends the pause. Keys that were only tapped in it are forgotten.
    void resume(Session& session);

    /// Whether the latest event pressed `shortcut`.
    [[nodiscard]] bool take(Shortcut shortcut) { return shortcuts_.take(shortcut); }

private:
    void feed(Session& session);

    Scheduler scheduler_;
    Input<Action> actions_{scheduler_};
    Input<Shortcut> shortcuts_{scheduler_};
    sfml::Bindings<Action> action_keys_{actions_};
    sfml::Bindings<Shortcut> shortcut_keys_{shortcuts_};
    HeldActions fed_{};
    /// The events since the pause began, or since its latest step.
    std::vector<sf::Event> meanwhile_;
};

} // namespace demo
