#pragma once

// The cooldown, attack tokens and pause menu of docs/recipes.md.

#include <costate/costate.hpp>

namespace recipes {

using namespace costate;
using namespace std::chrono_literals;

// A program includes this once, so the listings can read as they would in a source file.
// NOLINTBEGIN(misc-definitions-in-headers)

enum class Action { dash, menu };

struct Hero {
    explicit Hero(Scheduler& scheduler) : input(scheduler), machine(scheduler) {}

    Input<Action> input;
    Stopwatch since_dash;
    Machine machine;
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

struct Enemy {
    int attacks = 0;
    Machine machine;
};

State attacking(Enemy& enemy, Semaphore& tokens, Permit token);

// listing: tokens
State circling(Enemy& enemy, Semaphore& tokens) {
    co_await on(tokens.acquire(), attacking, enemy, tokens);
}

State attacking(Enemy& enemy, Semaphore& tokens, [[maybe_unused]] Permit token) {
    co_await 500ms;
    ++enemy.attacks;
    co_yield circling(enemy, tokens);
}
// end listing

struct Game;
State pause_menu(Game& game);

// listing: pause_menu
struct Game {
    void frame(Duration dt) {
        ui.tick(dt);
        if (!menus.is_in<pause_menu>())
            world.tick(dt);
    }

    Scheduler world;
    Scheduler ui;
    Input<Action> world_input{world};
    Input<Action> ui_input{ui};
    Machine menus{ui};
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

// NOLINTEND(misc-definitions-in-headers)

} // namespace recipes
