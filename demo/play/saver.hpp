#pragma once

// A save file is one JSON object: the name of the `scene`, the actions that were `held`, and the
// library's document as `game`.

#include "common/scene.hpp"
#include "play/catalogue.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

inline constexpr std::size_t largest_save = std::size_t{4} << 20U; ///< In bytes.

/// The text of a file, which may be a pipe. Throws if it is unreadable or over `largest_save`.
std::string read_save(const std::string& path);

/// Turns a scene into the text of a save and back, and keeps the JSON library out of its callers.
class Saver {
public:
    struct Loaded {
        /// The actions that are down in the scene.
        HeldActions held{};
        /// What did not load exactly. Only a save of 1.1 has any, since others are refused.
        std::vector<std::string> problems;
    };

    /// Make it before the scene starts, and destroy it first.
    Saver(const SceneEntry& entry, Scheduler& scheduler, Scene& scene);
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;
    ~Saver();

    /// Throws a `SaveError` if the save would not load exactly.
    [[nodiscard]] std::string save(const HeldActions& held) const;

    /// Loads into a scene that has not started. It gets the save's keys if there is no `held_now`,
    /// or the save is of 1.1. After a `SaveError` the scene is fit only to be destroyed.
    [[nodiscard]] Loaded load(std::string_view text, const std::optional<HeldActions>& held_now);

private:
    const SceneEntry& entry_;
    Scene& scene_;
    std::unique_ptr<Saves> saves_;
};

} // namespace demo
