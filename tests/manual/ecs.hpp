#pragma once

// The listings of docs/recipes-ecs.md, on a plain swap-and-pop pool or on EnTT.

#include <costate/costate.hpp>

#ifdef COSTATE_MANUAL_HAS_ENTT
#include <entt/entity/registry.hpp>
#else
#include "pool_registry.hpp"
#endif

#include <utility>
#include <vector>

namespace ecs {

using namespace costate;
using namespace std::chrono_literals;

// A program includes this once, so the listings can read as they would in a source file.
// NOLINTBEGIN(misc-definitions-in-headers)

struct Light {
    int colour = 0;
    float brightness = 1;
};

struct Brain {
    int thoughts = 0;
    Machine machine;
};

#ifdef COSTATE_MANUAL_HAS_ENTT
using Entity = entt::entity;
using Registry = entt::registry;
#else
using Entity = pools::Entity;
using Registry = pools::Registry<Light, Machine, Brain>;
#endif

using Sparks = std::vector<std::pair<Duration, int>>;
Sparks sparks;

// listing: world
struct World {
    Registry registry;   // such as entt::registry
    Scheduler scheduler; // last, so that it stops every machine while the registry is whole
};
// end listing

void leave_spark(const World& world, const Light& light) {
    sparks.emplace_back(world.scheduler.now(), light.colour);
}

// listing: despawn
void despawn(World& world, Entity id) {
    world.scheduler.defer([&world, id] {
        if (!world.registry.valid(id))
            return;
        if (Machine* machine = world.registry.try_get<Machine>(id))
            machine->stop();
        world.registry.destroy(id);
    });
}
// end listing

// listing: wisp
State fading(World& world, Entity self, Duration life) {
    const auto light = [&]() -> Light& { return world.registry.get<Light>(self); };
    const auto spark = on_exit([&] { leave_spark(world, light()); });
    co_await over(life, [&](float progress) { light().brightness = 1 - progress; });
    despawn(world, self);
}

Entity add_wisp(World& world, int colour, Duration life) {
    const Entity id = world.registry.create();
    world.registry.emplace<Light>(id, colour);
    world.registry.emplace<Machine>(id, world.scheduler).go(fading, world, id, life);
    return id;
}
// end listing

// NOLINTEND(misc-definitions-in-headers)

} // namespace ecs
