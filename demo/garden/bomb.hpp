#pragma once

#include "common/game.hpp"
#include "garden/surroundings.hpp"

#include <string_view>

namespace demo {

struct Bomb {
    static constexpr float reach = 3;
    static constexpr Duration fuse_time = 2s;
    static constexpr Duration lit_time = 500ms;

    Bomb(Scheduler& scheduler, Surroundings& surroundings, const Vec2& target,
         std::string_view name, Vec2 place)
        : world(surroundings), player(target), position(place),
          blast_nearby(scheduler, "blast nearby"), machine(scheduler, name) {}

    [[nodiscard]] bool player_near() const { return nearer_than(reach, position, player); }
    void explode() { world.explode(*this); }

    void fields(auto& f) {
        f("position", position);
        f("blast_nearby", blast_nearby);
        f("machine", machine);
    }

    Surroundings& world;
    const Vec2& player;
    Vec2 position;
    Signal<> blast_nearby;
    Machine machine; // last, so that it stops before what its states use is destroyed
};

State waiting(Bomb& bomb);
State fuse(Bomb& bomb);
State lit(Bomb& bomb);

} // namespace demo
