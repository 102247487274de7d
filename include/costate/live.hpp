#pragma once

// Has a running game go on in states that have been edited. The CMake function
// `costate_live_states` sets it up. The files of states include <costate/live_states.hpp>.

#include <costate/duration.hpp>
#include <costate/live_states.hpp>
#include <costate/saves.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace costate {

/// What came of an edit.
struct Reload {
    enum class Outcome {
        /// The game runs the new code. As after any load, older snapshots are refused.
        reloaded,
        // With the next two, the old code goes on.
        refused,
        /// A header that the game itself was built with has changed.
        needs_restart,
    };

    Outcome outcome{};
    /// A line that sums it up, and then one for each state or cause.
    std::string text;
    /// How long the game stood still for it.
    Duration took{};
};

namespace detail {

/// The game that a `Reloader` starts.
struct LiveGame {
    void* address;
    TypeKey type;
    std::size_t size;
};

/// Calls `visit(name, function)` for each state that is listed.
template <std::invocable<std::string_view, const ListedFunction&> Visit>
void list_each(const LiveStates& states, Visit visit) {
    struct List final : StateList {
        explicit List(Visit& each) noexcept : visit_one(each) {}
        void add(std::string_view name, const ListedFunction& function) override {
            visit_one(name, function);
        }
        Visit& visit_one;
    } list{visit};
    states.list(list);
}

inline constexpr std::string_view other_game =
    "the function that starts the game takes another type than the Reloader was given. Give both "
    "the same one";

/// The part of a `Reloader` that a shipped game lacks.
class Reloading {
public:
    virtual ~Reloading() = default;
    virtual void rebuild_on_save() = 0;
    virtual std::optional<Reload> poll() = 0;
};

std::shared_ptr<Reloading> start_reloading(Saves& saves, const LiveGame& game);

#ifdef COSTATE_LIVE_RELOAD
constexpr bool has_live_module = true;
#else
constexpr bool has_live_module = false;
#endif

} // namespace detail

/// Runs the states of `costate_live_states`, and swaps them whenever they have been rebuilt. With
/// `COSTATE_LIVE_RELOAD` off they are part of the game, and it only lists and starts them.
/// Destroying it ends the reloading, and the states go on.
class Reloader {
public:
    /// Lists the states in `saves`, which must know the game's fields, and starts `game`. Make it
    /// in one of the executable's own sources. Throws an `Error` if the states cannot be loaded.
    template <class Game, bool HasModule = detail::has_live_module>
        requires(std::is_class_v<Game> && !std::is_const_v<Game>)
    Reloader(Saves& saves, Game& game) {
#ifndef __cpp_exceptions
        static_assert(!HasModule, "costate: without exceptions a refused reload would end the "
                                  "game. Enable them, or set COSTATE_LIVE_RELOAD off");
#endif
        const detail::LiveGame live{
            detail::address_of(game), {&detail::type_tag<Game>}, sizeof(Game)};
        if constexpr (HasModule)
            reloading_ = detail::start_reloading(saves, live);
        else
            start_linked(saves, live, costate_live_states);
    }

    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;

    /// From now on, `poll` starts a build in the background whenever a file of the states is saved.
    void rebuild_on_save() {
        if (reloading_)
            reloading_->rebuild_on_save();
    }

    /// Swaps in the states if they have been rebuilt. Call it from the game loop, between ticks.
    /// Gives nothing unless there is news.
    std::optional<Reload> poll() {
        // An exit action or an observer may destroy this.
        const std::shared_ptr<detail::Reloading> kept = reloading_;
        return kept ? kept->poll() : std::nullopt;
    }

private:
    static void start_linked(Saves& saves, const detail::LiveGame& game,
                             const detail::LiveStates& states) {
        if (states.game != game.type)
            detail::refuse(detail::other_game);
        detail::list_each(states,
                          [&](std::string_view name, const detail::ListedFunction& function) {
                              saves.list_function(name, function);
                          });
        states.start(game.address);
    }

    std::shared_ptr<detail::Reloading> reloading_;
};

} // namespace costate
