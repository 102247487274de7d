#pragma once

#include "common/colour.hpp"
#include "common/game.hpp"
#include "garden/surroundings.hpp"

#include <string_view>

namespace demo {

struct Flytrap {
    static constexpr float reach = 2;
    static constexpr Duration snap_time = 500ms;
    static constexpr Duration chew_time = 3s;

    Flytrap(Scheduler& scheduler, Surroundings& surroundings, const Vec2& target,
            std::string_view name, Vec2 place)
        : world(surroundings), player(target), position(place), machine(scheduler, name) {}

    [[nodiscard]] bool player_in_reach() const { return nearer_than(reach, position, player); }
    void bite() const { world.bite(*this); }

    void fields(auto& f) {
        f("position", position);
        f("colour", colour);
        f("machine", machine);
    }

    Surroundings& world;
    const Vec2& player;
    Vec2 position;
    Colour colour;
    Machine machine;
};

State open(Flytrap& flytrap);
State snap(Flytrap& flytrap);
State chew(Flytrap& flytrap);

} // namespace demo
