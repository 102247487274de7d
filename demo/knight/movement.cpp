#include "knight/knight.hpp"

#include <algorithm>

namespace demo::movement {
namespace {

constexpr float walk_speed = 3;
constexpr float run_speed = 6;
constexpr float crouch_speed = 1.5F;
constexpr float jump_speed = 10;
constexpr float gravity = 25;
constexpr auto crouch_time = 200ms;

void steer(Knight& knight, float distance) {
    if (knight.steering() != 0)
        knight.facing = knight.steering() > 0 ? 1.0F : -1.0F;
    knight.position.x =
        std::clamp(knight.position.x + (knight.steering() * distance), -Knight::wall, Knight::wall);
}

void fly(Knight& knight, float dt) {
    steer(knight, walk_speed * dt);
    knight.position.y = std::max(0.0F, knight.position.y + (knight.rise - gravity * dt / 2) * dt);
    knight.rise -= gravity * dt;
}

Task<> start_moving(Knight& knight) {
    co_await until("steered", [&] { return knight.steering() != 0; });
}

// Moves for as long as the player steers.
Task<> move(Knight& knight, float speed) {
    co_await race(until("not steered", [&] { return knight.steering() == 0; }),
                  each_frame("steer", [&](float dt) { steer(knight, speed * dt); }));
}

// What every upright state can do. A task's transition ends the state that it runs under.
Task<> jump_or_crouch(Knight& knight) {
    co_await race(on(knight.input.pressed(Action::up), jump, knight),
                  on(knight.input.until_down(Action::down), crouching, knight));
}

} // namespace

State idle(Knight& knight) {
    co_await race(jump_or_crouch(knight), start_moving(knight));
    if (knight.input.down(Action::sprint))
        co_yield run(knight);
    co_yield walk(knight);
}

State walk(Knight& knight) {
    co_await race(jump_or_crouch(knight), on(move(knight, walk_speed), idle, knight),
                  on(knight.input.until_down(Action::sprint), run, knight));
}

State run(Knight& knight) {
    co_await race(jump_or_crouch(knight), on(move(knight, run_speed), idle, knight),
                  on(knight.input.until_up(Action::sprint), walk, knight));
}

State jump(Knight& knight) {
    knight.rise = jump_speed;
    co_await race(until("landed", [&] { return knight.rise < 0 && knight.position.y <= 0; }),
                  each_frame("fly", [&](float dt) { fly(knight, dt); }));
    co_yield idle(knight);
}

State crouching(Knight& knight) {
    co_await crouch_time; // nothing here waits for a press, so presses are ignored
    co_yield crouch(knight);
}

State crouch(Knight& knight) {
    co_await race(on(knight.input.until_up(Action::down), idle, knight),
                  on(start_moving(knight), crouch_walk, knight));
}

State crouch_walk(Knight& knight) {
    co_await race(on(knight.input.until_up(Action::down), idle, knight),
                  on(move(knight, crouch_speed), crouch, knight));
}

} // namespace demo::movement
