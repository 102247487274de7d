#pragma once

#include "common/scene.hpp"
#include "view/pen.hpp"

#include <span>
#include <string_view>

namespace demo {

/// A key and what it does, for the bar at the bottom. It lights up while `action` is held.
struct KeyHint {
    std::string_view key;
    std::string_view does;
    Action action;
};

/// How one scene looks. Drawing only reads: the state's name and its time give every animation.
struct SceneView {
    /// Turns a pen that works in pixels into one that works in the scene's world.
    Pen (*camera)(const Pen& pixels, const Scene& scene);
    void (*draw)(const Pen& world, const Scene& scene, float now);
    std::span<const KeyHint> keys;
};

extern const SceneView garden_view;
extern const SceneView knight_view;
extern const SceneView arena_view;
extern const SceneView heroine_view;
extern const SceneView swarm_view;
extern const SceneView keep_view;

inline float seconds(Duration time) {
    return std::chrono::duration<float>(time).count();
}

/// How far a machine is through a state that lasts `length`, from 0 to 1.
inline float progress(const Machine& machine, Duration length) {
    return std::fmin(1.0F, seconds(machine.time_in_state()) / seconds(length));
}

} // namespace demo
