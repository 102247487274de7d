#pragma once

#include "common/action.hpp"
#include "play/script.hpp"

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace costate {
class Saves;
class Scheduler;
} // namespace costate

namespace demo {

class Scene;
struct Stage;

/// A scene as the command line knows it.
struct SceneEntry {
    std::string_view name;
    std::string_view subject;
    std::span<const Action> actions;
    std::string_view tour; ///< A script that enters every state.
    std::unique_ptr<Scene> (*make)(const Stage&);
    /// Makes the `Saves` of a scene that has not started. Null if it cannot be saved.
    std::unique_ptr<costate::Saves> (*saving)(costate::Scheduler&, Scene&);

    /// Whether it has `action`. Every scene has those that start a scene, and one that can be
    /// saved has `save` and `load`.
    [[nodiscard]] bool has(Action action) const;

    /// Its own actions' names, with commas between.
    [[nodiscard]] std::string action_list() const;

    /// The scene that is played after a press of `action` in this one.
    [[nodiscard]] const SceneEntry& after(Action action) const;

    /// The action that leads to the next scene of the catalogue; after the last comes the first.
    [[nodiscard]] Action action_to_next() const;
};

/// The first is the default.
std::span<const SceneEntry> catalogue();

/// Throws a `UsageError` for a line whose action is not one of the scene that it would be fed to,
/// and for a `load` with nothing to load. `first_is_saved` says that the play starts from a save.
void check_actions(const Script& script, std::string_view file, const SceneEntry& first,
                   bool first_is_saved = false);

} // namespace demo
