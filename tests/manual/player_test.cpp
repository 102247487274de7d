// The listings of docs/recipes-player.md, but for the physics.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/testing.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using testkit::Simulation;
using testkit::Timeline;

namespace {

enum class Action { left, right, down, jump, dash, attack, click };

struct Stage {
    void hold_key(Input<Action>& keys, Action action, Duration from, Duration to) {
        simulation.press(from, keys, action);
        simulation.release(to, keys, action);
    }

    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
    Input<Action> input{scheduler};
};

struct Hero {
    Input<Action>& input;
    TimeGroup& world;
    Machine machine;
    float vx = 0;
    float vy = 0;
    float facing = 1;
    bool grounded = true;
    Stopwatch since_dash{};
};

State slipping(Hero& hero);
State jumping(Hero& hero);
State falling(Hero& hero);
State dashing(Hero& hero);

// listing: jump
State standing(Hero& hero) {
    co_await race(on(hero.input.pressed(Action::jump, 100ms), jumping, hero), // buffered
                  on(until([&] { return !hero.grounded; }), slipping, hero));
}

State slipping(Hero& hero) { // coyote time
    co_await race(on(hero.input.pressed(Action::jump), jumping, hero),
                  on(until([&] { return hero.grounded; }), standing, hero),
                  on(100ms, falling, hero));
}

State jumping(Hero& hero) {
    hero.vy = 10;
    hero.grounded = false;
    co_await race(hero.input.until_up(Action::jump), until([&] { return hero.vy <= 0; }));
    hero.vy = std::min(hero.vy, 4.0F); // letting go cuts the jump short
    co_yield falling(hero);
}

State falling(Hero& hero) {
    co_await on(until([&] { return hero.grounded; }), standing, hero);
}
// end listing

// listing: dash
State moving(Hero& hero) {
    const auto cooled = [&] { return hero.since_dash.elapsed() >= 1s; };
    co_await race(on(hero.input.pressed(Action::dash, 100ms).when(cooled), dashing, hero),
                  falling(hero), each_frame([&](float dt) {
                      hero.vx = 6 * hero.input.axis(Action::left, Action::right);
                      hero.vy -= 25 * dt;
                  }));
}

State dashing(Hero& hero) {
    hero.since_dash = hero.machine.stopwatch();
    {
        const Hold freeze = hero.world.hold();
        co_await 50ms;
    }
    hero.vx = 20 * hero.facing;
    hero.vy = 0;
    co_await on(150ms, moving, hero);
}
// end listing

// A floor at height 0, which ends at `ledge`.
struct Platform : Stage {
    Platform() {
        world.add(hero.machine);
        hero.machine.go(moving, hero);
    }

    void move_body() {
        // 32-bit x86 computes with more digits, and would just miss zero at the top of a jump.
        hero.vy = std::round(hero.vy * 1000) / 1000;
        x += hero.vx / 100;
        y += hero.vy / 100;
        hero.grounded = y < 0.001F && x < ledge;
        if (hero.grounded)
            y = hero.vy = 0;
        highest = std::max(highest, y);
    }

    // The states entered after the first three, which are `moving`, `falling` and `standing`.
    Timeline play(Duration length) {
        while (scheduler.now() < length) {
            const bool is_frozen = world.paused();
            simulation.run_ticks(1);
            if (!is_frozen && !world.paused())
                move_body();
            scheduler.flush();
        }
        Timeline all = simulation.entered();
        all.erase(all.begin(), all.begin() + 3);
        return all;
    }

    float x = 0;
    float y = 0;
    float highest = 0;
    float ledge = 100;
    TimeGroup world{scheduler};
    Hero hero{input, world, Machine{scheduler}};
};

struct Screen {
    Input<Action>& mouse;
    Input<Action>& world_input;
    bool is_over_panel = true;
};

State panel_closed() {
    co_await never();
}

// listing: panel
State panel_open(Screen& screen) {
    const auto over_panel = [&] { return screen.is_over_panel; };
    co_await on(screen.mouse.pressed(Action::click).when(over_panel), panel_closed);
}

State passing_clicks(Screen& screen) {
    for (;;) {
        co_await screen.mouse.pressed(Action::click);
        screen.world_input.press(Action::attack);
        co_await screen.mouse.until_up(Action::click);
        screen.world_input.release(Action::attack);
    }
}

State showing(Screen& screen) {
    co_await race(panel_open(screen), passing_clicks(screen)); // from front to back
}
// end listing

State jab() {
    co_return;
}

State smash() {
    co_return;
}

// listing: tap_or_hold
State armed(Input<Action>& input) {
    co_await input.pressed(Action::attack);
    if (co_await within(300ms, input.until_up(Action::attack)))
        co_yield jab();
    co_await input.until_up(Action::attack); // charging
    co_yield smash();
}
// end listing

// listing: repeat
State scrolling(Input<Action>& input, int& row) {
    for (;;) {
        co_await input.pressed(Action::down);
        ++row;
        for (auto delay = 400ms; !co_await within(delay, input.until_up(Action::down));) {
            ++row;
            delay = 100ms;
        }
    }
}
// end listing

} // namespace

TEST_CASE_METHOD(Platform, "player: a jump is as high as its key is held") {
    SECTION("held") {
        hold_key(input, Action::jump, 0s, 2s);
        CHECK(play(2s) == Timeline{{0s, "jumping"}, {400ms, "falling"}, {790ms, "standing"}});
        CHECK(highest == Catch::Approx(1.95));
    }
    SECTION("let go") {
        hold_key(input, Action::jump, 0s, 100ms);
        CHECK(play(2s) == Timeline{{0s, "jumping"}, {100ms, "falling"}, {560ms, "standing"}});
        CHECK(highest == Catch::Approx(1.1625));
    }
}

TEST_CASE_METHOD(Platform, "player: a jump is buffered for 100 ms before the landing") {
    hold_key(input, Action::jump, 0s, 100ms);
    const auto pressed_at = GENERATE(450ms, 460ms);
    hold_key(input, Action::jump, pressed_at, 2s);
    Timeline expected{{0s, "jumping"}, {100ms, "falling"}, {560ms, "standing"}};
    if (pressed_at == 460ms)
        expected.push_back({560ms, "jumping"});
    CHECK(play(600ms) == expected);
}

TEST_CASE_METHOD(Platform, "player: a jump is allowed for 100 ms after the ledge") {
    ledge = 1;
    hold_key(input, Action::right, 0s, 2s);
    const auto pressed_at = GENERATE(260ms, 270ms);
    hold_key(input, Action::jump, pressed_at, 2s);
    CHECK(play(400ms) ==
          Timeline{{170ms, "slipping"}, {pressed_at, pressed_at == 260ms ? "jumping" : "falling"}});
}

TEST_CASE_METHOD(Platform, "player: a dash freezes the world, and has a buffered cooldown") {
    Machine enemy = scheduler.spawn([]() -> State { co_await never(); });
    world.add(enemy);
    for (const auto time : {100ms, 990ms})
        simulation.tap(time, input, Action::dash);
    const bool is_pressed_in_time = GENERATE(false, true);
    if (is_pressed_in_time)
        simulation.tap(1s, input, Action::dash);
    Timeline expected{{0s, "lambda"},
                      {100ms, "dashing"},
                      {300ms, "moving"},
                      {300ms, "falling"},
                      {300ms, "standing"}};
    if (is_pressed_in_time)
        expected.push_back({1100ms, "dashing"});
    CHECK(play(1200ms) == expected);
    CHECK(enemy.time_in_state() == (is_pressed_in_time ? 1100ms : 1150ms));
    CHECK(x == Catch::Approx(is_pressed_in_time ? 4 : 3));
}

TEST_CASE_METHOD(Stage, "player: the click that closes a panel does not reach the hero") {
    Input<Action> mouse{scheduler};
    Screen screen{mouse, input, false};
    const Machine ui = scheduler.spawn(showing, screen);
    std::vector<Duration> edges;
    const Machine hero = scheduler.spawn([&]() -> State {
        for (;;) {
            co_await race(input.pressed(Action::attack), input.released(Action::attack));
            edges.push_back(scheduler.now());
        }
    });
    hold_key(mouse, Action::click, 100ms, 200ms);
    simulation.at(150ms, [&] { screen.is_over_panel = true; });
    hold_key(mouse, Action::click, 300ms, 400ms);
    simulation.tap(500ms, mouse, Action::click);
    simulation.run_for(1s);
    CHECK(edges == std::vector<Duration>{100ms, 200ms, 500ms, 500ms});
    CHECK(ui.is_in<panel_closed>());
}

TEST_CASE_METHOD(Stage, "player: a tap jabs, and a key that is held for 300 ms smashes") {
    const Machine machine = scheduler.spawn(armed, input);
    const auto held = GENERATE(0ms, 290ms, 300ms, 900ms);
    hold_key(input, Action::attack, 0s, held);
    simulation.run_for(1s);
    CHECK(simulation.entered() == Timeline{{0s, "armed"}, {held, held < 300ms ? "jab" : "smash"}});
}

TEST_CASE_METHOD(Stage, "player: a menu key repeats after 400 ms, and then every 100 ms") {
    int row = 0;
    const Machine machine = scheduler.spawn(scrolling, input, row);
    hold_key(input, Action::down, 0s, 650ms);
    hold_key(input, Action::down, 650ms, 1100ms);
    simulation.tap(1200ms, input, Action::down);
    std::vector<Duration> moves;
    while (scheduler.now() < 2s) {
        const int before = row;
        simulation.run_ticks(1);
        moves.insert(moves.end(), static_cast<std::size_t>(row - before), scheduler.now());
    }
    // Each is the end of the tick that moved.
    CHECK(moves == std::vector<Duration>{10ms, 400ms, 500ms, 600ms, 660ms, 1050ms, 1210ms});
}
