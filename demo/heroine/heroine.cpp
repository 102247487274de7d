#include "heroine/heroine.hpp"

namespace demo::heroine {
namespace {

constexpr float walk_speed = 5;
constexpr float sneak_speed = 2;
constexpr float jump_speed = 11;
constexpr float dive_speed = 16;
constexpr auto firing_time = 400ms;
constexpr auto jump_buffer = 100ms;
constexpr auto ledge_grace = 100ms;

Task<> steer(Heroine& heroine, float speed) {
    co_await each_frame("steer", [&](float dt) {
        heroine.body.walk(heroine.input.axis(Action::left, Action::right) * speed * dt);
    });
}

Task<> land(Heroine& heroine) {
    co_await until("landed", [&] { return heroine.body.grounded(); });
    co_yield on_ground(heroine);
}

Task<> fly(Heroine& heroine) {
    co_await race(land(heroine), steer(heroine, walk_speed),
                  on(heroine.input.pressed(Action::down), dive, heroine));
}

// A pushdown: firing wins the race and freezes her moves, which continue on the loop's next pass.
Task<> move_or_fire(Heroine& heroine) {
    Resumable moves{on_ground(heroine)};
    for (;;) {
        checkpoint();
        co_await race(moves, heroine.input.pressed(Action::fire));
        co_await firing(heroine);
    }
}

} // namespace

// Gravity is a region of its own, so it goes on whatever she does.
State alive(Heroine& heroine) {
    co_await all(move_or_fire(heroine),
                 each_frame("gravity", [&](float dt) { heroine.body.drop(dt); }));
}

State firing(Heroine& heroine) {
    heroine.shoot();
    co_await firing_time;
}

// The parent of `stand` and `sneak`: it jumps and falls for both.
State on_ground(Heroine& heroine) {
    co_await race(
        stand(heroine), on(heroine.input.pressed(Action::jump, jump_buffer), jump, heroine),
        on(until("off the ground", [&] { return !heroine.body.grounded(); }), fall, heroine));
}

State stand(Heroine& heroine) {
    co_await race(steer(heroine, walk_speed), heroine.input.pressed(Action::down));
    co_yield sneak(heroine);
}

State sneak(Heroine& heroine) {
    co_await race(steer(heroine, sneak_speed), heroine.input.pressed(Action::down));
    co_yield stand(heroine);
}

State jump(Heroine& heroine) {
    heroine.body.rise = jump_speed;
    co_await fly(heroine);
}

// A jump pressed too long after leaving a ledge stays in the buffer, and may count on landing.
State fall(Heroine& heroine) {
    const Stopwatch off_ledge = co_await stopwatch();
    const auto in_time = [&] { return off_ledge.elapsed() <= ledge_grace; };
    co_await race(fly(heroine),
                  on(heroine.input.pressed(Action::jump).when(in_time), jump, heroine));
}

State dive(Heroine& heroine) {
    heroine.body.rise = -dive_speed;
    co_await land(heroine);
}

} // namespace demo::heroine
