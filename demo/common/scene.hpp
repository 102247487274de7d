#pragma once

#include "common/game.hpp"
#include "common/transcript.hpp"

#include <vector>

namespace demo {

/// What a scene is built on. The scheduler and the transcript outlive the scene.
struct Stage {
    Scheduler& scheduler;
    Transcript& transcript;
    int fps = 60;
    int count = 0; ///< The size of the swarm.

    [[nodiscard]] Seconds dt() const { return Seconds{1.0 / fps}; }
};

/// A machine and where a click picks it.
struct Character {
    const Machine* machine = nullptr;
    Vec2 position;
};

/// A small game, with no knowledge of how it is drawn or where its input comes from.
class Scene {
public:
    Scene() = default;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    virtual ~Scene() = default;

    /// Enters the first states. A constructor must not, since a `Saves` is made in between.
    virtual void start() = 0;

    /// Presses or releases one of the scene's actions.
    virtual void feed(Action action, bool down) = 0;

    /// Plays 1/fps seconds.
    virtual void tick() = 0;

    /// The same number of entries in the same order every time; one that has gone has no machine.
    [[nodiscard]] virtual std::vector<Character> characters() const = 0;
};

} // namespace demo
