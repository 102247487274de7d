#include "garden/garden_scene.hpp"
#include "rig.hpp"
#include "support/catch.hpp"
#include "swarm/swarm_scene.hpp"

#include <algorithm>

using namespace demo;

namespace {

/// The garden with no rewind around it, so that a test can place the player.
struct Lawn {
    explicit Lawn(const Stage& given) : stage(given), garden(given.scheduler, given.transcript) {}

    void start() { garden.start(); }
    void feed(Action action, bool down) { garden.player.input.set(action, down ? 1.0F : 0.0F); }
    void tick() const { stage.scheduler.tick(stage.dt()); }

    Stage stage;
    Garden garden;
};

constexpr Vec2 far_away{0, 0};
constexpr Vec2 by_the_bomb{4, 0};
constexpr Vec2 by_the_flytrap{-5, 0};

} // namespace

TEST_CASE("the fuse takes exactly two seconds' worth of ticks from 24 to 1000 Hz") {
    for (const int fps : {24, 25, 30, 48, 50, 59, 60, 75, 90, 120, 144, 165, 240, 360, 997, 1000}) {
        CAPTURE(fps);
        Rig<Lawn> rig{fps};
        Garden& garden = rig.scene.garden;
        rig.tick(7);
        garden.player.position = by_the_bomb;
        REQUIRE(rig.tick_until([&] { return !garden.bomb_at(Garden::plots[0]); }) == 2 * fps);
        REQUIRE(rig.states("bomb") == Lines{"waiting", "fuse", "Boom!"});
    }
}

TEST_CASE("the bomb's reach is nearer than 3, and the flytrap's nearer than 2") {
    Rig<Lawn> rig{10};
    for (const float x : {3.0F, 3.01F, -4.0F, -4.01F}) {
        rig.scene.garden.player.position = {x, 0};
        rig.tick();
    }
    CHECK(rig.lines("bomb") == Lines{"0.000 waiting", "0.100 fuse", "0.200 waiting"});
    CHECK(rig.lines("flytrap") == Lines{"0.000 open", "0.300 snap"});
}

TEST_CASE("walking away in the last tick puts the fuse out, and the next is whole") {
    const int fps = GENERATE(24, 30, 60, 144, 1000);
    Rig<Lawn> rig{fps};
    Garden& garden = rig.scene.garden;
    garden.player.position = {3.001F, 0};
    rig.play_to_before(2s);
    rig.press(Action::left);
    rig.tick();
    rig.release(Action::left);
    rig.play_to(3s);
    garden.player.position = by_the_bomb;
    rig.play_to(6s);
    CHECK(rig.lines("bomb") ==
          Lines{"0.000 waiting", "0.000 fuse", "2.000 waiting", "3.000 fuse", "5.000 Boom!"});
}

TEST_CASE("the flytrap snaps for half a second and chews for three, in its three colours") {
    const int fps = GENERATE(24, 30, 60, 144, 1000);
    Rig<Lawn> rig{fps};
    Garden& garden = rig.scene.garden;
    const Flytrap& flytrap = *garden.flytraps.begin();
    CHECK(flytrap.colour == Colour{0.3F, 0.8F, 0.2F});
    garden.player.position = by_the_flytrap;
    rig.tick();
    CHECK(flytrap.colour == Colour{1, 0.55F, 0.1F});
    CHECK(1 + rig.tick_until([&] { return flytrap.machine.is_in("chew"); }) == fps / 2);
    CHECK(flytrap.colour == Colour{0.5F, 0.05F, 0.1F});
    garden.player.position = far_away;
    CHECK(rig.tick_until([&] { return flytrap.machine.is_in("open"); }) == 3 * fps);
    CHECK(flytrap.colour == Colour{0.3F, 0.8F, 0.2F});
    CHECK(rig.lines("flytrap") ==
          Lines{"0.000 open", "0.000 snap", "0.500 chew", "0.500 Chomp!", "3.500 open"});
}

TEST_CASE("the flytrap misses a player who leaves in the snap's last tick") {
    Rig<Lawn> rig{GENERATE(30, 60, 144)};
    rig.scene.garden.player.position = {-4.001F, 0};
    rig.play_to_before(500ms);
    rig.press(Action::right);
    rig.play_to(1s);
    CHECK(rig.lines("flytrap") == Lines{"0.000 open", "0.000 snap", "0.500 open"});
}

TEST_CASE("a chain of bombs goes off at the same instants whatever the tick length") {
    const Duration dt = GENERATE(as<Duration>{}, 1ms, 7ms, 16'666'667ns, 333ms, 10s);
    Rig<Lawn> rig{60};
    rig.scene.garden.player.position = {0, 6};
    while (rig.scheduler.now() < 5s)
        rig.scheduler.tick(dt);
    CHECK(rig.lines("bomb2") == Lines{"0.000 waiting", "0.000 fuse", "2.000 Boom!"});
    CHECK(rig.lines("bomb3") == Lines{"0.000 waiting", "2.000 lit", "2.500 Boom!"});
    CHECK(rig.lines("bomb4") == Lines{"0.000 waiting", "2.500 lit", "3.000 Boom!"});
    CHECK(rig.lines("bomb") == Lines{"0.000 waiting"});
}

TEST_CASE("the player walks 4 units a second, diagonally too") {
    Rig<Lawn> rig{GENERATE(30, 60, 144)};
    rig.press(Action::up);
    if (GENERATE(false, true))
        rig.press(Action::left);
    rig.play_to(1s);
    CHECK(length(rig.scene.garden.player.position) == Catch::Approx(4));
}

TEST_CASE("the player survives a blast and a bite, but no more") {
    Rig<Lawn> rig{60};
    rig.scene.garden.player.position = by_the_bomb;
    rig.play_to(3s);
    rig.scene.garden.player.position = by_the_flytrap;
    rig.play_to(8s);
    CHECK(rig.lines("player") == Lines{"0.000 picking", "7.000 fainted"});
}

TEST_CASE("all other bombs and flytraps stand well off the line between the first two") {
    const Rig<Lawn> rig{60};
    const auto near_line = [](const auto& thing) { return std::abs(thing.position.y) < 5; };
    CHECK(std::ranges::count_if(rig.scene.garden.bombs, near_line) == 1);
    CHECK(std::ranges::count_if(rig.scene.garden.flytraps, near_line) == 1);
}

TEST_CASE("the swarm has as many machines as were asked for, and the player") {
    const int count = GENERATE(1, 2, 3, 999);
    const Rig<SwarmScene> rig{60, count};
    CHECK(std::ssize(rig.scene.characters()) == count + 1);
}

TEST_CASE("a wave of blasts crosses the swarm, and its bombs grow back") {
    Rig<SwarmScene> rig{30, 200};
    rig.play_to(2s);
    rig.scene.player = {100, 100};
    rig.play_to(10s);
    CHECK(rig.states("bomb1") == Lines{"waiting", "lit", "Boom!", "regrowing", "waiting"});
}
