#pragma once

#include "common/scene.hpp"

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace costate {
class Saves;
} // namespace costate

namespace demo {

/// Turns a scene into JSON text and back, and keeps the JSON library out of its callers.
class Saver {
public:
    struct Loaded {
        HeldActions held{};
        /// What did not load exactly, because the game has changed since the save.
        std::vector<std::string> problems;
    };

    /// Make it before the scene.
    Saver(Scheduler& scheduler, const SceneSaving& saving);
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;
    ~Saver();

    /// Throws a `SaveError` if the save would not load exactly.
    [[nodiscard]] std::string save(Scene& scene, const HeldActions& held) const;

    /// Loads into a new scene, which has `actions`. Those that were held in the save are then down.
    /// After a `SaveError` the scene is fit only to be destroyed.
    [[nodiscard]] Loaded load(Scene& scene, std::string_view text, std::span<const Action> actions);

private:
    const SceneSaving& saving_;
    std::unique_ptr<Saves> saves_;
};

} // namespace demo
