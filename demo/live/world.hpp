#pragma once

// The game's data. The game itself is built with this file, so a change here needs a restart.

#include <costate/costate.hpp>

#include <cstdint>

enum class Action { left, right, up, down, quit };

struct Disc {
    void fields(auto& f) {
        f("x", x);
        f("y", y);
        f("radius", radius);
        f("colour", colour);
    }

    float x = 0;
    float y = 0;
    float radius = 0;
    /// As 0xRRGGBB.
    std::uint32_t colour = 0;
};

struct Shot {
    explicit Shot(costate::Scheduler& scheduler) : brain(scheduler) {}

    void fields(auto& f) {
        f("disc", disc);
        f("brain", brain);
    }

    Disc disc;
    costate::Machine brain;
};

struct World {
    static constexpr float size = 480;

    void fields(auto& f) {
        f("player", player);
        f("turret", turret);
        f("aim", aim);
        f("hits", hits);
        f("input", input);
        f("shots", shots);
        f("player_brain", player_brain);
        f("turret_brain", turret_brain);
    }

    costate::Scheduler scheduler;
    Disc player{40, 60, 10, 0x5fd7ff};
    Disc turret{size / 2, size / 2, 18, 0xc8ccd4};
    /// In turns.
    float aim = 0;
    int hits = 0;
    costate::Input<Action> input{scheduler};
    costate::Roster<Shot> shots{scheduler};
    costate::Machine player_brain{scheduler, "player"};
    costate::Machine turret_brain{scheduler, "turret"};
};
