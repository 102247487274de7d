// The listings of the README, the tutorial, the page on migrating and the recipes, and what those
// pages claim.

#include "golem.hpp"
#include "recipes.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/detail/debug/wording.hpp>
#include <costate/testing.hpp>

#ifdef COSTATE_MANUAL_HAS_SFML
#include <SFML/Graphics/RectangleShape.hpp>
#endif

#include <array>
#include <optional>
#include <stdexcept>

using namespace costate;
using namespace std::chrono_literals;
using testkit::Simulation;
using testkit::Timeline;

namespace {
namespace readme {

struct Bomb {
    void explode() { exploded = true; }

    bool player_near = false;
    bool exploded = false;
};

State fuse(Bomb& bomb);

// listing: readme
State waiting(Bomb& bomb) {
    co_await until([&] { return bomb.player_near; });
    co_yield fuse(bomb);
}

State fuse(Bomb& bomb) {
    co_await 2s;
    bomb.explode();
}
// end listing

TEST_CASE("readme: the fuse burns for 2 s at any frame rate") {
    Scheduler scheduler;
    Simulation simulation{scheduler, GENERATE(30.0, 60.0, 144.0)};
    Bomb bomb;
    Machine machine{scheduler};
    machine.go(waiting, bomb);
    simulation.at(1s, [&] { bomb.player_near = true; });
    simulation.run_until([&] { return bomb.exploded; });
    CHECK(simulation.entered() == Timeline{{0s, "waiting"}, {1s, "fuse"}});
    CHECK(std::chrono::round<std::chrono::microseconds>(scheduler.now()) == 3s);
}

} // namespace readme
} // namespace

namespace tutorial {
namespace {

enum class Action { punch };

// listing: punching
State punching(Input<Action>& input, Roster<Golem>& golems) {
    for (;;) {
        co_await input.pressed(Action::punch);
        for (Golem& golem : golems)
            golem.hurt(20);
    }
}
// end listing

#ifdef COSTATE_MANUAL_HAS_SFML

// listing: shape
sf::RectangleShape shape_of(const Golem& golem) {
    const float height = 40 + (40 * golem.arm);
    sf::RectangleShape shape{{40, height}};
    shape.setPosition({200 + (25 * golem.distance), 530 - height});
    shape.setFillColor(golem.glowing ? sf::Color::Yellow : sf::Color::White);
    return shape;
}
// end listing

TEST_CASE("tutorial: the golem's shape shows its slam") {
    Scheduler scheduler;
    Golem golem{scheduler};
    golem.machine.go(slam, golem);
    scheduler.tick(250ms);
    const sf::RectangleShape shape = shape_of(golem);
    CHECK(shape.getPosition() == sf::Vector2f{700, 470});
    CHECK(shape.getSize() == sf::Vector2f{40, 60});
    CHECK(shape.getFillColor() == sf::Color::Yellow);
}

#endif

} // namespace

TEST_CASE("tutorial: a timer, a state that does not wait, and a punch") {
    Scheduler scheduler;
    // listing: run
    Roster<Golem> golems{scheduler};
    Golem& golem = golems.add();
    golem.machine.go(blinking, golem);
    // end listing
    for (int frame = 1; frame <= 120; ++frame) {
        scheduler.tick(1s / 60.0);
        REQUIRE(golem.glowing == (frame % 60 >= 30));
    }

    golem.arm = 1;
    golem.machine.go(dormant, golem);
    CHECK(golem.arm == 0);
    CHECK_FALSE(golem.machine.running());

    Input<Action> input{scheduler};
    // listing: fists
    Machine fists{scheduler};
    fists.go(punching, input, golems);
    // end listing
    golem.machine.go(fighting, golem);
    input.press(Action::punch);
    scheduler.tick(0s);
    CHECK(golem.health == 80);
    CHECK(golem.machine.state() == "staggered");
}

TEST_CASE("tutorial: chase and slam") {
    Scheduler scheduler;
    Simulation simulation{scheduler, 64};
    Golem golem{scheduler};
    golem.machine.go(chase, golem);
    simulation.run_for(4750ms);
    CHECK(golem.arm == 0.5F);
    CHECK(golem.glowing);
    simulation.run_for(1250ms);
    CHECK(golem.slams == 1);
    CHECK(simulation.entered() ==
          Timeline{{0s, "chase"}, {4500ms, "slam"}, {6s, "chase"}, {6s, "slam"}});
}

TEST_CASE("tutorial: a panel says what the golem waits for") {
    Scheduler scheduler;
    Golem golem{scheduler};
    golem.machine.go(boss, golem);
    std::string rows;
    for (const auto& row : detail::debug::rows_of(inspect(golem.machine).tree))
        rows += fmt::format("{}({}){} ", row.title, row.activity.label, row.successor);
    CHECK(rows ==
          "boss() race() on until(no health)-> crumbling calm() race() until(half health) "
          "fighting() race() chase() race() until(in reach) each_frame(walk) on signal(hit) ");
}

TEST_CASE("tutorial: a heavy hit interrupts the slam") {
    Scheduler scheduler;
    Golem golem{scheduler};
    golem.distance = 1;
    golem.machine.go(fighting, golem);
    golem.hurt(5);
    scheduler.tick(100ms);
    CHECK(golem.machine.state() == "slam");
    CHECK(golem.machine.is_in<fighting>());

    golem.hurt(30);
    scheduler.tick(299ms);
    CHECK(golem.machine.state() == "staggered");
    CHECK_FALSE(golem.glowing);
    scheduler.tick(1ms);
    CHECK(golem.machine.state() == "slam");
    CHECK(golem.slams == 0);
}

TEST_CASE("tutorial: the whole fight") {
    // clang-format off
    // listing: fight
    Scheduler scheduler;
    Simulation simulation{scheduler};
    Roster<Golem> golems{scheduler};
    Golem& golem = golems.add();
    golem.distance = 1;
    golem.machine.go(living, golems, golem);

    simulation.at(200ms, [&] { golem.hurt(30); });
    simulation.at(1s, [&] { golem.hurt(30); });
    simulation.at(2s, [&] { golem.hurt(40); });
    simulation.run_for(5s);

    CHECK(simulation.entered() == Timeline{
        {0s, "living"}, {0s, "boss"}, {0s, "calm"},
        {0s, "fighting"}, {0s, "chase"}, {0s, "slam"},
        {200ms, "staggered"},
        {500ms, "fighting"}, {500ms, "chase"}, {500ms, "slam"},
        {1s, "enraged"}, {1s, "chase"}, {1s, "slam"}, {1s, "barrage"},
        {2s, "crumbling"}});
    CHECK(golems.empty());
    // end listing
    // clang-format on
}

TEST_CASE("tutorial: an enraged golem throws rocks, and its death puts out its glow") {
    Scheduler scheduler;
    Golem golem{scheduler};
    golem.distance = 1;
    golem.health = 50;
    golem.machine.go(boss, golem);
    scheduler.tick(1s);
    CHECK(golem.glowing);
    golem.hurt(50);
    scheduler.tick(0s);
    CHECK(golem.rocks == 3);
    CHECK_FALSE(golem.glowing);
}

} // namespace tutorial

namespace {
namespace migrating {

struct Bomb {
    bool close = false;
    bool sparks = false;
    bool exploded = false;
};

// listing: classes
struct BombState {
    virtual ~BombState() = default;
    virtual void enter(Bomb&) {}
    virtual BombState* update(Bomb&, float dt) = 0;
    virtual void exit(Bomb&) {}
};

struct Waiting : BombState {
    BombState* update(Bomb& bomb, float) override {
        // Stay, or name the next state.
        return bomb.close ? fuse : this;
    }
    BombState* fuse = nullptr;
};

struct Fuse : BombState {
    void enter(Bomb& bomb) override {
        left = 2;
        bomb.sparks = true;
    }
    BombState* update(Bomb& bomb, float dt) override {
        if (!bomb.close)
            return waiting;
        left -= dt;
        bomb.exploded = left <= 0;
        return bomb.exploded ? nullptr : this;
    }
    void exit(Bomb& bomb) override {
        // However the state is left.
        bomb.sparks = false;
    }
    BombState* waiting = nullptr;
    float left = 0;
};
// end listing

// listing: coroutines
State fuse(Bomb& bomb);

State waiting(Bomb& bomb) {
    co_await until([&] { return bomb.close; });
    co_yield fuse(bomb);
}

State fuse(Bomb& bomb) {
    bomb.sparks = true;
    auto out = on_exit([&] { bomb.sparks = false; });

    auto gone = [&] { return !bomb.close; };
    if (co_await within(2s, until(gone)))
        co_yield waiting(bomb);
    bomb.exploded = true;
}
// end listing

// listing: update
State rolling(Bomb& bomb, float speed) {
    co_yield co_await each_frame([&](float dt) -> std::optional<State> {
        speed -= 2 * dt;
        if (bomb.close)
            return fuse(bomb);
        if (speed <= 0)
            return waiting(bomb);
        return {}; // stay
    });
}
// end listing

TEST_CASE("migrating: an update returns the next state") {
    Scheduler scheduler;
    Simulation simulation{scheduler, 8};
    Bomb bomb;
    const Machine machine = scheduler.spawn(rolling, bomb, 1.0F);
    const bool is_met = GENERATE(false, true);
    simulation.at(250ms, [&] { bomb.close = is_met; });
    simulation.run_for(1s);
    CHECK(simulation.entered() ==
          Timeline{{0s, "rolling"}, {is_met ? 250ms : 375ms, is_met ? "fuse" : "waiting"}});
}

TEST_CASE("migrating: both bombs do the same, but the classes take a tick to change state") {
    Bomb old_bomb;
    Waiting old_waiting;
    Fuse old_fuse;
    old_waiting.fuse = &old_fuse;
    old_fuse.waiting = &old_waiting;
    BombState* current = &old_waiting;

    Scheduler scheduler;
    Bomb bomb;
    const Machine machine = scheduler.spawn(waiting, bomb);

    for (int tick = 1; tick <= 30; ++tick) {
        bomb.close = old_bomb.close = tick != 5;
        scheduler.tick(125ms);
        if (BombState* next = current ? current->update(old_bomb, 0.125F) : nullptr;
            next != current) {
            current->exit(old_bomb);
            current = next;
            if (current)
                current->enter(old_bomb);
        }
        CHECK(bomb.exploded == (tick >= 21));
        CHECK(old_bomb.exploded == (tick >= 22));
        CHECK(bomb.sparks == (bomb.close && !bomb.exploded));
        CHECK(old_bomb.sparks == (old_bomb.close && !old_bomb.exploded));
    }
}

} // namespace migrating
} // namespace

namespace recipes {
namespace {

struct Stage {
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
    Hero hero{scheduler};
};

TEST_CASE_METHOD(Stage, "recipes: cooldown") {
    hero.machine.go(ready, hero);
    for (const auto time : {0ms, 990ms, 1000ms})
        simulation.tap(time, hero.input, Action::dash);
    simulation.run_for(1100ms);
    CHECK(simulation.entered() ==
          Timeline{{0s, "ready"}, {0s, "dash"}, {200ms, "ready"}, {1s, "dash"}});
}

TEST_CASE("recipes: attack tokens") {
    Scheduler scheduler;
    Semaphore tokens{scheduler, 1};
    std::array<Enemy, 4> enemies;
    for (Enemy& enemy : enemies)
        enemy.machine = scheduler.spawn(circling, enemy, tokens);
    const auto attacks = [&] {
        return std::array{enemies[0].attacks, enemies[1].attacks, enemies[2].attacks,
                          enemies[3].attacks};
    };
    scheduler.tick(30s);
    CHECK(attacks() == std::array{15, 15, 15, 15});

    // The first dies in its attack, and the third is paused through its turn.
    enemies[0].machine.stop();
    enemies[2].machine.pause();
    scheduler.tick(750ms);
    enemies[2].machine.resume();
    scheduler.tick(750ms);
    CHECK(attacks() == std::array{15, 16, 16, 16});
}

TEST_CASE("recipes: pause menu") {
    Game game;
    game.menus.go(playing, game);
    const auto frame_with_menu_key = [&] {
        game.ui_input.press(Action::menu);
        game.ui_input.release(Action::menu);
        game.frame(10ms);
    };
    game.frame(10ms);
    frame_with_menu_key();
    game.world_input.press(Action::dash);
    game.frame(5s);
    CHECK(game.world.now() == 10ms);
    frame_with_menu_key();
    CHECK(game.world.now() == 20ms);
    CHECK_FALSE(game.world_input.take(Action::dash));
}

// listing: engine
class Behaviours {
public:
    Behaviours() {
        scheduler.on_error([this](const Fault&) { ++faults; });
    }

    // Call it from the engine's update callback.
    void update(float seconds) { scheduler.tick(std::chrono::duration<float>{seconds}); }

    Scheduler scheduler;
    int faults = 0;
};
// end listing

TEST_CASE("recipes: another engine's loop") {
    Behaviours behaviours;
    const Machine machine = behaviours.scheduler.spawn([]() -> State {
        co_await 2s;
        throw std::runtime_error{"no path"};
    });
    for (int frame = 1; frame <= 120; ++frame) {
        REQUIRE(behaviours.faults == 0);
        behaviours.update(1.0F / 60);
    }
    CHECK(behaviours.faults == 1);
}

} // namespace
} // namespace recipes
