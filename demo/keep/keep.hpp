#pragma once

#include "common/transcript.hpp"
#include "keep/boss.hpp"
#include "keep/guard.hpp"
#include "keep/hero.hpp"
#include "keep/hit_stop.hpp"
#include "keep/hitbox.hpp"
#include "keep/hourglass.hpp"
#include "keep/menu.hpp"
#include "keep/story.hpp"

#include <array>
#include <optional>
#include <vector>

namespace demo::keep {

/// The whole game: its clocks, its characters, and what they do to each other.
struct Keep {
    static constexpr std::size_t most_guards = 6;

    Keep(Scheduler& clock, Transcript& lines);

    /// Takes the damage off now. The victim reacts after the hit-stop.
    void land(Fighter& victim, Blow blow);

    /// A guard whose machine is ready for `go`, or null if there is no room for one more.
    Guard* add_guard(Vec2 place);

    [[nodiscard]] std::vector<Fighter*> standing_enemies();

    /// The velocity that takes `fighter` away from those who are too near it.
    [[nodiscard]] Vec2 crowding(const Fighter& fighter);

    Scheduler& scheduler;
    Transcript& transcript;
    Input<Action> input{scheduler};

    TimeGroup world{scheduler, "world"};               ///< The menu holds it.
    TimeGroup fighters{scheduler, world, "fighters"};  ///< A hit-stop holds it.
    TimeGroup enemies{scheduler, fighters, "enemies"}; ///< The hourglass slows it.

    float gate = 0; ///< From 0, shut, to 1, open.
    Squad squad{scheduler};
    HitStop hit_stop{*this};
    Hitbox hitbox{*this}; // before the boss, who switches it off as it is destroyed
    Hero hero{*this};
    Boss boss{*this};
    std::array<std::optional<Guard>, most_guards> guards;
    int guards_added = 0;
    Hourglass hourglass{*this};
    Story story{*this};
    Menu menu{*this};
};

} // namespace demo::keep
