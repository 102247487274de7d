#include "garden/garden_scene.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

#include <costate/inspect.hpp>
#include <costate/testing.hpp>

#include <functional>

using namespace demo;

namespace {

/// Walks to the bomb. At 10 ticks a second its fuse starts at 0.8 s.
void walk_to_bomb(Rig<GardenScene>& rig) {
    rig.press(Action::right);
    rig.tick(rig.fps);
    rig.release(Action::right);
}

void rewind_ticks(Rig<GardenScene>& rig, int ticks) {
    rig.press(Action::rewind);
    rig.tick(ticks);
    rig.release(Action::rewind);
}

} // namespace

TEST_CASE("a blown bomb comes back with its fuse part burnt, and burns on from there") {
    Rig<GardenScene> rig{10};
    const Garden& garden = rig.scene.garden();
    walk_to_bomb(rig);
    rig.tick(20);
    REQUIRE_FALSE(garden.bomb_at(Garden::plots[0]));
    REQUIRE(garden.player.health == 2);

    rewind_ticks(rig, 10);
    REQUIRE(garden.bomb_at(Garden::plots[0]));
    CHECK(garden.bomb_at(Garden::plots[0])->machine.state() == "fuse");
    CHECK(garden.bomb_at(Garden::plots[0])->machine.time_in_state() == 1200ms);
    CHECK(garden.player.health == 3);
    CHECK(rig.tick_until([&] { return !garden.bomb_at(Garden::plots[0]); }) == 8);
    CHECK(rig.lines("bomb") == Lines{"0.000 waiting", "0.800 fuse", "2.800 Boom!", "2.800 Boom!"});
}

TEST_CASE("after a rewind the player obeys the keys held now, not those held then") {
    Rig<GardenScene> rig{10};
    walk_to_bomb(rig);
    rig.press(Action::up);
    rewind_ticks(rig, 5);
    rig.tick(5);
    CHECK(rig.scene.garden().player.position.x == Catch::Approx(2));
    CHECK(rig.scene.garden().player.position.y == Catch::Approx(2));
}

TEST_CASE("a rewind runs at the speed of play, and stops ten seconds back") {
    Rig<GardenScene> rig{GENERATE(1, 30)};
    rig.play_to(12s);
    rewind_ticks(rig, 3 * rig.fps);
    CHECK(std::chrono::round<std::chrono::microseconds>(rig.scheduler.now()) == 9s);
    rewind_ticks(rig, 20 * rig.fps);
    CHECK(std::chrono::round<std::chrono::microseconds>(rig.scheduler.now()) == 2s);
}

TEST_CASE("a rewind keeps the speed of play at a rate too high for a snapshot of each tick") {
    Rig<GardenScene> rig{1000};
    rig.tick(100);
    rewind_ticks(rig, 40);
    CHECK(rig.scheduler.now() == 60ms);
    rig.tick(3);
    CHECK(rig.scheduler.now() == 63ms);
}

TEST_CASE("a rewind stops at the start of the game, and says nothing") {
    Rig<GardenScene> rig{10};
    rewind_ticks(rig, 5);
    rig.tick(3);
    rewind_ticks(rig, 5);
    CHECK(rig.scheduler.now() == 0s);
    CHECK(rig.lines("player") == Lines{"0.000 picking"});
}

TEST_CASE("every state of the garden can be rewound through") {
    Rig<GardenScene> rig{10};
    rig.press(Action::up);
    rig.tick(15);
    rig.release(Action::up);
    rig.tick(35); // a row of bombs
    rig.press(Action::left);
    rig.tick(12);
    rig.release(Action::left);
    rig.tick(45); // two bites
    REQUIRE(rig.scene.garden().player.machine.state() == "fainted");
    rewind_ticks(rig, 100);
    CHECK(rig.scene.garden().player.machine.state() == "picking");
    for (const Character& character : rig.scene.characters())
        CHECK(character.machine != nullptr);
}

TEST_CASE("the garden plays the same when every tick is rolled back and played again") {
    Scheduler scheduler;
    Transcript transcript{scheduler};
    Rewind rewind{scheduler};
    Garden& garden = rewind.make<Garden>(scheduler, transcript);
    garden.start();
    const auto step = [&](int tick) {
        garden.player.input.set(Action::up, tick <= 15 ? 1.0F : 0.0F);
        garden.player.input.set(Action::left, tick > 50 && tick <= 62 ? 1.0F : 0.0F);
        scheduler.tick(100ms);
    };
    const auto checksum = [&] {
        return std::hash<std::string>{}(fmt::format("{} {} {} {}", scheduler, garden.player.health,
                                                    garden.player.position.x,
                                                    garden.player.position.y));
    };
    CHECK_FALSE(testkit::sync_test(rewind, 110, step, checksum).has_value());
    CHECK(garden.player.machine.state() == "fainted");
}
