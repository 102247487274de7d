#pragma once

// What each scene's `*_saving.cpp` needs. No character's file includes this.

#include "common/colour.hpp"
#include "common/scene.hpp"

#include <costate/saves.hpp>
#include <nlohmann/json.hpp>

#include <concepts>

namespace demo {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Colour, red, green, blue, alpha)

struct SceneSaving {
    /// Lists the scene's states, and the types that they keep.
    void (*list)(Saves& saves);
    /// What its states refer to, and the library's objects that it owns.
    Names (*names)(Scene& scene);
    /// All else that changes as it is played.
    Json (*data)(const Scene& scene);
    /// Assigns `data` in place. Throws if anything is missing from it.
    void (*restore)(Scene& scene, const Json& data);
    /// Gives a new scene the characters that `data` has, if they come and go.
    void (*make_objects)(Scene& scene, const Json& data) = [](Scene&, const Json&) {};
};

/// `data` and `restore` for a scene that has its own `to_json` and `from_json`.
template <std::derived_from<Scene> SceneType>
Json data_of(const Scene& scene) {
    return static_cast<const SceneType&>(scene);
}

template <std::derived_from<Scene> SceneType>
void restore_to(Scene& scene, const Json& data) {
    data.get_to(static_cast<SceneType&>(scene));
}

} // namespace demo
