#pragma once

// Finds what keeps a game from loading exactly, by saving and loading it at every tick of a play.
// Link `costate::saves`.

#include <costate/saves.hpp>

#include <nlohmann/json.hpp>

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

namespace costate::testkit {

/// A game as `save_test` drives it. Each new one must play exactly as the last did.
class SavedGame {
public:
    virtual ~SavedGame() = default;

    virtual Saves& saves() = 0;

    /// Feeds that tick's input, and ticks once. The first tick is 1.
    virtual void step(int tick) = 0;

    /// How many effects outside its saved data it has had, such as sounds.
    virtual std::size_t effects() { return 0; }

    /// That of the `Saves`.
    virtual Scheduler& scheduler();

    // A game that saves by hand overrides these too.
    virtual Names names() { return {}; }

    /// What two games must agree on. By default it is the data of the fields. By hand, it is all
    /// that the game itself saves.
    virtual nlohmann::json data();

    /// Comes before a load. It makes and destroys the objects that come and go, as `data` has them.
    virtual void make_objects(const nlohmann::json& /*data*/) {}

    /// Assigns `data` in place, as the `restore_data` of a load does.
    virtual void restore(const nlohmann::json& /*data*/) {}
};

struct SaveTestOptions {
    /// How many ticks each loaded game is run on and compared for.
    int run_on = 30;
    /// It saves only after every so many ticks.
    int every = 1;
    /// A wait that one history has more often than this is taken to be in an endless loop.
    std::size_t most_laps = 20;
};

/// The first thing that `save_test` has found.
struct SaveFailure {
    enum class Kind {
        /// A save or a load has thrown an `Error`.
        refused,
        /// A save or a load has reported a `SaveProblem`.
        problem,
        /// A replay has had an effect again.
        repeated_effect,
        /// A loaded game's data, live tree or effects differ from the first game's.
        difference,
        /// A local that is not `Saved` has changed during a wait.
        changed_local,
        /// A loop has gone round many times, and could not forget its laps.
        endless_loop,
    };

    Kind kind{};
    /// The tick after which it was found, or after which the game was saved. Zero is the start.
    int tick = 0;
    /// These are empty if no one state is to blame.
    std::string machine;
    std::string state;
    std::string file;
    int line = 0;
    /// The cause and the fix.
    std::string text;
};

[[nodiscard]] std::string to_string(const SaveFailure& failure);
std::ostream& operator<<(std::ostream& out, const SaveFailure& failure);

/// Plays a game for `ticks`. At the start and after each tick it saves, loads into a new game, runs
/// that on, and compares the two. Then it plays once more in a game that is saved and loaded at
/// each tick, which shows what takes longer than `run_on` to matter.
[[nodiscard]] std::optional<SaveFailure>
save_test(const std::function<std::unique_ptr<SavedGame>()>& make_game, int ticks,
          const SaveTestOptions& options = {});

} // namespace costate::testkit
