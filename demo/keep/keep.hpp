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

#include <vector>

namespace demo::keep {

/// The whole game: its clocks, its characters, and what they do to each other.
struct Keep {
    static constexpr std::size_t most_guards = 6;

    Keep(Scheduler& clock, Transcript& lines);

    void start();

    /// Takes the damage off now. The victim reacts after the hit-stop.
    void land(Fighter& victim, Blow blow);

    /// A guard whose machine is ready for `go`, or null if there is no room for one more.
    Guard* add_guard(Vec2 place);

    /// Null if that slot is free.
    [[nodiscard]] const Guard* guard_in(std::size_t slot) const;

    [[nodiscard]] std::vector<Fighter*> standing_enemies();

    /// The velocity that takes `fighter` away from those who are too near it.
    [[nodiscard]] Vec2 crowding(const Fighter& fighter);

    void fields(auto& f) {
        f("input", input);
        f("world", world);
        f("fighters", fighters);
        f("enemies", enemies);
        f("gate", gate);
        f("squad", squad);
        f("hit_stop", hit_stop);
        f("hitbox", hitbox);
        f("hero", hero);
        f("boss", boss);
        f("guards", guards);
        f("guards_added", guards_added);
        f("hourglass", hourglass);
        f("story", story);
        f("menu", menu);
    }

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
    Roster<Guard> guards{scheduler, *this};
    int guards_added = 0;
    Hourglass hourglass{*this};
    Story story{*this};
    Menu menu{*this};
};

} // namespace demo::keep
