#include "arena/duelist.hpp"

namespace demo::duelist {
namespace {

constexpr float run_speed = 3;
constexpr float jump_length = 5;
constexpr Duration jump_animation = 1s;

void step(Duelist& duelist, float dt) {
    duelist.facing = steering(duelist.input);
    duelist.position = inside(arena_corner, duelist.position + duelist.facing * (run_speed * dt));
}

// Plays 90% of an animation; the rest is for blending into the next.
Task<> animate(Duelist& duelist, Duration length) {
    co_await over("animate", length * 9 / 10,
                  [&](float progress) { duelist.animation = 0.9F * progress; });
}

Task<> strike_after(Duelist& duelist, Duration delay) {
    co_await delay;
    duelist.struck.send();
}

Task<> attack(Duelist& duelist, Duration length) {
    co_await all(animate(duelist, length), strike_after(duelist, length / 2));
    co_yield idle(duelist);
}

// Off the ground from 20% of the animation to 70%.
Task<> leap(Duelist& duelist) {
    co_await (jump_animation * 2 / 10);
    Saved from = duelist.position;
    co_await over("leap", jump_animation * 5 / 10, [&](float progress) {
        duelist.position = inside(arena_corner, *from + duelist.facing * (jump_length * progress));
    });
}

Task<> attack_or_jump(Duelist& duelist) {
    co_await race(on(duelist.input.pressed(Action::attack_a), attack_a, duelist),
                  on(duelist.input.pressed(Action::attack_b), attack_b, duelist),
                  on(duelist.input.pressed(Action::attack_c), attack_c, duelist),
                  on(duelist.input.pressed(Action::jump), jump, duelist));
}

} // namespace

State idle(Duelist& duelist) {
    co_await race(attack_or_jump(duelist),
                  until("steered", [&] { return steering(duelist.input) != Vec2{}; }));
    co_yield run(duelist);
}

State run(Duelist& duelist) {
    duelist.facing = steering(duelist.input);
    co_await race(attack_or_jump(duelist), each_frame("step", [&](float dt) { step(duelist, dt); }),
                  until("not steered", [&] { return steering(duelist.input) == Vec2{}; }));
    co_yield idle(duelist);
}

State attack_a(Duelist& duelist) {
    co_await attack(duelist, 600ms);
}

State attack_b(Duelist& duelist) {
    co_await attack(duelist, 800ms);
}

State attack_c(Duelist& duelist) {
    co_await attack(duelist, 1s);
}

State jump(Duelist& duelist) {
    co_await all(animate(duelist, jump_animation), leap(duelist));
    co_yield idle(duelist);
}

} // namespace demo::duelist
