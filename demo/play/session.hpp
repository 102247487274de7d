#pragma once

#include "common/scene.hpp"
#include "play/files.hpp"
#include "play/options.hpp"
#include "play/script.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace demo {

/// One run of the program, in a window or not: it feeds the script, ticks the scene, records,
/// and prints. All input passes through `feed` between ticks, which is why a recording is exact.
class Session {
public:
    /// Called with the lines to print.
    using Print = std::function<void(std::string_view)>;

    /// Called with each new scene's scheduler, before the scene spawns anything, or once it
    /// has been loaded.
    using Prepare = std::function<void(Scheduler&)>;

    /// What to tell the player of a quick save or load.
    struct Outcome {
        bool failed = false;
        std::string message;
    };

    /// Reads the script and checks the files before it starts the scene. A headless session with no
    /// script and no save to load plays the scene's tour.
    Session(Options options, Print print, Prepare prepare = {});
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// Presses or releases an action. It is ignored if the scene lacks it, or the time is up.
    /// `save` and `load` use no file, so that a replay neither needs nor replaces the player's.
    void feed(Action action, bool down);

    /// Plays `save`, and writes the save to `<scene>.save`. A failure changes nothing.
    Outcome quick_save();

    /// Loads `<scene>.save`, as a `load` does. A failure changes nothing.
    Outcome quick_load();

    /// Feeds the script's lines that are due and plays a tick, unless the time is up.
    void step();

    /// Plays as many whole ticks as real time has brought, but skips those that `may_tick` refuses.
    void advance(Seconds elapsed, const std::function<bool()>& may_tick = {}) {
        pace_.advance(elapsed, [&] {
            if (!may_tick || may_tick())
                step();
        });
    }

    /// Plays until the time is up, as fast as it can.
    void play_to_end();

    /// Whether the time is up. It never is in a window with no `--seconds`.
    [[nodiscard]] bool finished() const { return last_tick_ && ticks_ >= *last_tick_; }

    /// Ends the recording, and saves the diagram, the trace and the game of the current scene.
    void save();

    /// The text of a save of this moment. Throws a `SaveError` if there can be none.
    [[nodiscard]] std::string save_game() const;

    [[nodiscard]] const SceneEntry& entry() const { return *entry_; }
    [[nodiscard]] const Scene& scene() const;
    [[nodiscard]] Duration now() const;
    [[nodiscard]] bool held(Action action) const { return held_[index_of(action)]; }

private:
    struct Play;
    /// Which keys are down after a load.
    enum class Keys : std::uint8_t { held_now, as_saved };

    void make_scene(Play& play, const SceneEntry& entry) const;
    void watch_play();
    void start(const SceneEntry& entry);
    void record(Action action, bool down);
    /// Returns how many problems it has reported. Throws a `SaveError` and changes nothing if
    /// `save` cannot be loaded.
    std::size_t load_game(const SceneEntry& entry, const std::string& save, Keys keys);
    void release_saved_keys();

    Options options_;
    Print print_;
    Prepare prepare_;
    Script script_;
    Scheduler wall_clock_; // not the scene's, which is replaced and rewound
    FixedStep pace_;
    std::size_t next_line_ = 0;
    std::int64_t ticks_ = 0; // played so far, through restarts and rewinds
    bool fed_since_tick_ = false;
    std::optional<std::int64_t> last_tick_;
    std::optional<Output> recording_;
    HeldActions held_{};
    std::map<const SceneEntry*, std::string> latest_saves_; // made or loaded, by scene
    const SceneEntry* entry_ = nullptr;
    std::unique_ptr<Play> play_;
};

} // namespace demo
