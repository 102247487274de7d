// What docs/recipes-ecs.md claims, on a plain swap-and-pop pool or on EnTT.

#include "ecs.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <string>
#include <vector>

using namespace costate;
using namespace ecs;
using namespace std::chrono_literals;

namespace {

State swarming(World& world, int count) {
    for (int colour = 1; colour <= count; ++colour)
        add_wisp(world, colour, colour * 1ms);
    co_await never();
}

State bound_to(World& world, Entity self, Entity other) {
    const auto take_along = on_exit([&] {
        leave_spark(world, world.registry.get<Light>(self));
        despawn(world, other);
    });
    co_await never();
}

void add_twins(World& world, Entity first, Entity second) {
    world.registry.emplace<Light>(first, 1);
    world.registry.emplace<Light>(second, 2);
    world.registry.emplace<Machine>(first, world.scheduler).go(bound_to(world, first, second));
    world.registry.emplace<Machine>(second, world.scheduler).go(bound_to(world, second, first));
}

State thinking(Brain& brain) {
    co_await 1s;
    ++brain.thoughts;
}

struct NoSparks {
    NoSparks() { sparks.clear(); }
};

} // namespace

TEST_CASE_METHOD(NoSparks, "ecs: a state finds its components after the pools have moved them") {
    World world;
    const Entity first = add_wisp(world, 1, 1s);
    const Entity second = add_wisp(world, 2, 4s);
    const Entity third = add_wisp(world, 3, 8s);
    const Light* const place_of_first = &world.registry.get<Light>(first);

    world.scheduler.tick(1s);
    CHECK_FALSE(world.registry.valid(first));
    CHECK(&world.registry.get<Light>(third) == place_of_first);
    world.scheduler.tick(1s);
    CHECK(world.registry.get<Light>(second).brightness == 0.5F);
    CHECK(world.registry.get<Light>(third).brightness == 0.75F);
    world.scheduler.tick(10s);
    CHECK(sparks == Sparks{{1s, 1}, {4s, 2}, {8s, 3}});
}

TEST_CASE_METHOD(NoSparks, "ecs: a state may grow the pool that holds its own machine") {
    World world;
    world.registry.emplace<Machine>(world.registry.create(), world.scheduler)
        .go(swarming(world, 40));
    world.scheduler.tick(1s);
    Sparks expected;
    for (int colour = 1; colour <= 40; ++colour)
        expected.emplace_back(colour * 1ms, colour);
    CHECK(sparks == expected);
}

TEST_CASE_METHOD(NoSparks, "ecs: a despawned entity's exit actions see its components") {
    World world;
    const Entity victim = add_wisp(world, 1, 5s);
    add_wisp(world, 2, 2s);
    const auto killing = [&]() -> State {
        co_await 300ms;
        despawn(world, victim);
        despawn(world, victim);
    };
    if (GENERATE(true, false)) {
        world.scheduler.spawn(killing).detach();
        world.scheduler.tick(300ms);
    } else {
        world.scheduler.tick(300ms);
        despawn(world, victim);
    }
    CHECK_FALSE(world.registry.valid(victim));
    world.scheduler.tick(10s);
    CHECK(sparks == Sparks{{300ms, 1}, {2s, 2}});
}

TEST_CASE_METHOD(NoSparks, "ecs: exit actions may despawn each other's entities") {
    World world;
    const Entity first = world.registry.create();
    const Entity second = world.registry.create();
    add_twins(world, first, second);
    despawn(world, first);
    CHECK(sparks == Sparks{{0s, 1}, {0s, 2}});
    CHECK_FALSE(world.registry.valid(first));
    CHECK_FALSE(world.registry.valid(second));
}

TEST_CASE_METHOD(NoSparks, "ecs: shutting down stops the newest machine first") {
    {
        World world;
        const Entity first = world.registry.create();
        add_twins(world, first, world.registry.create());
        add_wisp(world, 3, 5s);
        add_wisp(world, 4, 5s);
        world.scheduler.tick(1s);
    }
    CHECK(sparks == Sparks{{1s, 4}, {1s, 3}, {1s, 2}, {1s, 1}});
}

TEST_CASE("ecs: a state that refers to the component with its machine is stopped as that moves") {
    std::vector<std::string> faulted;
    World world;
    world.scheduler.on_error([&](const Fault& fault) { faulted.emplace_back(fault.state); });
    const Entity first = world.registry.create();
    const Entity last = world.registry.create();
    world.registry.emplace<Brain>(first);
    Brain& brain = world.registry.emplace<Brain>(last);
    brain.machine = world.scheduler.spawn(thinking(brain));

    world.registry.destroy(first);
    world.scheduler.tick(2s);
    CHECK(faulted == std::vector<std::string>{"thinking"});
    CHECK(world.registry.get<Brain>(last).thoughts == 0);
}
