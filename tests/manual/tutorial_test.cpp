// The listings of the tutorial, the page on migrating and the recipes, and what those pages claim.

#include "support/catch.hpp"

#include <costate/testing.hpp>

#include <stdexcept>

// listing: includes
#include <costate/costate.hpp>

using namespace costate;
using namespace std::chrono_literals;
// end listing

using testkit::Simulation;
using testkit::Timeline;

namespace {
namespace tutorial {

// listing: golem
struct Golem {
    explicit Golem(Scheduler& scheduler) : hit(scheduler) {}

    void hurt(int damage) {
        health -= damage;
        hit.send(damage);
    }

    float distance = 20; // to the player
    float arm = 0;       // 1 when raised
    bool glowing = false;
    int health = 100;
    int slams = 0;
    int rocks = 0;
    Signal<int> hit;
    Machine machine; // last, so that it stops before the rest is destroyed
};
// end listing

// listing: timer
State pounding(Golem& golem) {
    for (;;) {
        co_await 2s;
        ++golem.slams;
    }
}
// end listing

TEST_CASE("tutorial: a timer") {
    // listing: run
    Scheduler scheduler;
    Golem golem{scheduler};
    golem.machine = scheduler.spawn(pounding(golem));

    for (int frame = 0; frame < 600; ++frame)
        scheduler.tick(1s / 60.0);
    CHECK(golem.slams == 5);
    // end listing
    scheduler.tick(10s);
    CHECK(golem.slams == 10);
}

// listing: chase
State slam(Golem& golem);

State chase(Golem& golem) {
    co_await race(until([&] { return golem.distance <= 2; }),
                  each_frame([&](float dt) { golem.distance -= 4 * dt; }));
    co_yield slam(golem);
}

State slam(Golem& golem) {
    golem.glowing = true;
    const auto dim = on_exit([&] { golem.glowing = false; });

    co_await over(500ms, [&](float progress) { golem.arm = progress; });
    ++golem.slams;
    co_await 1s;
    co_yield chase(golem);
}
// end listing

TEST_CASE("tutorial: chase and slam") {
    Scheduler scheduler;
    Simulation simulation{scheduler, 64};
    Golem golem{scheduler};
    golem.machine = scheduler.spawn(chase(golem));
    simulation.run_for(4750ms);
    CHECK(golem.arm == 0.5F);
    CHECK(golem.glowing);
    simulation.run_for(1250ms);
    CHECK(golem.slams == 1);
    CHECK(simulation.entered() ==
          Timeline{{0s, "chase"}, {4500ms, "slam"}, {6s, "chase"}, {6s, "slam"}});
}

// listing: fighting
State staggered(Golem& golem, int damage);

State fighting(Golem& golem) {
    const auto heavy = [](int damage) { return damage >= 20; };
    co_await race(chase(golem), on(golem.hit.when(heavy), staggered, golem));
}

State staggered(Golem& golem, int damage) {
    co_await (damage * 10ms);
    co_yield fighting(golem);
}
// end listing

TEST_CASE("tutorial: a heavy hit interrupts the slam") {
    Scheduler scheduler;
    Golem golem{scheduler};
    golem.distance = 1;
    golem.machine = scheduler.spawn(fighting(golem));
    golem.hurt(5);
    scheduler.tick(100ms);
    CHECK(golem.machine.state() == "slam");
    CHECK(golem.machine.is_in("fighting"));

    golem.hurt(30);
    scheduler.tick(299ms);
    CHECK(golem.machine.state() == "staggered");
    CHECK_FALSE(golem.glowing);
    scheduler.tick(1ms);
    CHECK(golem.machine.state() == "slam");
    CHECK(golem.slams == 0);
}

// listing: barrage
Task<> throw_rocks(Golem& golem, int count) {
    for (int i = 0; i < count; ++i) {
        co_await 250ms;
        ++golem.rocks;
    }
}

State barrage(Golem& golem) {
    for (;;) {
        co_await throw_rocks(golem, 3);
        co_await 2s;
    }
}

State enraged(Golem& golem) {
    co_await all(chase(golem), barrage(golem));
}
// end listing

// listing: boss
State calm(Golem& golem) {
    co_await race(until([&] { return golem.health <= 50; }), fighting(golem));
    co_yield enraged(golem);
}

State crumbling() {
    co_await 3s;
}

State boss(Golem& golem) {
    co_await race(on(until([&] { return golem.health <= 0; }), crumbling), calm(golem));
}
// end listing

TEST_CASE("tutorial: the whole fight") {
    // clang-format off
    // listing: fight
    Scheduler scheduler;
    Simulation simulation{scheduler};
    Golem golem{scheduler};
    golem.distance = 1;
    golem.machine = scheduler.spawn(boss(golem));

    simulation.at(200ms, [&] { golem.hurt(30); });
    simulation.at(1s, [&] { golem.hurt(30); });
    simulation.at(2s, [&] { golem.hurt(40); });
    simulation.run_for(5s);

    CHECK(simulation.entered() == Timeline{
        {0s, "boss"}, {0s, "calm"}, {0s, "fighting"}, {0s, "chase"}, {0s, "slam"},
        {200ms, "staggered"},
        {500ms, "fighting"}, {500ms, "chase"}, {500ms, "slam"},
        {1s, "enraged"}, {1s, "chase"}, {1s, "slam"}, {1s, "barrage"},
        {2s, "crumbling"}});
    CHECK_FALSE(golem.machine.running());
    // end listing
    // clang-format on
    CHECK(golem.rocks == 3);
    CHECK_FALSE(golem.glowing);
}

} // namespace tutorial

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

TEST_CASE("migrating: both bombs do the same, but the classes take a tick to change state") {
    Bomb old_bomb;
    Waiting old_waiting;
    Fuse old_fuse;
    old_waiting.fuse = &old_fuse;
    old_fuse.waiting = &old_waiting;
    BombState* current = &old_waiting;

    Scheduler scheduler;
    Bomb bomb;
    const Machine machine = scheduler.spawn(waiting(bomb));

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

namespace recipes {

enum class Action { dash, menu };

struct Hero {
    explicit Hero(Scheduler& scheduler) : input(scheduler) {}

    Input<Action> input;
    Stopwatch since_dash;
    Machine machine;
};

struct Stage {
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
    Hero hero{scheduler};
};

State dash(Hero& hero);

// listing: cooldown
State ready(Hero& hero) {
    const auto cooled = [&] { return hero.since_dash.elapsed() >= 1s; };
    co_await hero.input.pressed(Action::dash).when(cooled);
    co_yield dash(hero);
}

State dash(Hero& hero) {
    hero.since_dash = co_await stopwatch();
    co_await 200ms;
    co_yield ready(hero);
}
// end listing

TEST_CASE_METHOD(Stage, "recipes: cooldown") {
    hero.machine = scheduler.spawn(ready(hero));
    for (const auto time : {0ms, 990ms, 1000ms})
        simulation.tap(time, hero.input, Action::dash);
    simulation.run_for(1100ms);
    CHECK(simulation.entered() ==
          Timeline{{0s, "ready"}, {0s, "dash"}, {200ms, "ready"}, {1s, "dash"}});
}

// listing: pause_menu
struct Game {
    void frame(Duration dt) {
        ui.tick(dt);
        if (!menus.is_in("pause_menu"))
            world.tick(dt);
    }

    Scheduler world;
    Scheduler ui;
    Input<Action> world_input{world};
    Input<Action> ui_input{ui};
    Machine menus;
};

State pause_menu(Game& game) {
    game.world_input.suspend();
    const auto guard = on_exit([&] { game.world_input.resume(); });
    co_await game.ui_input.pressed(Action::menu);
}

State playing(Game& game) {
    for (;;) {
        co_await game.ui_input.pressed(Action::menu);
        co_await pause_menu(game);
    }
}
// end listing

TEST_CASE("recipes: pause menu") {
    Game game;
    game.menus = game.ui.spawn(playing(game));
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

} // namespace recipes
} // namespace
