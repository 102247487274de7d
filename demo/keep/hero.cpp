#include "keep/hero.hpp"

#include "keep/keep.hpp"

namespace demo::keep {
namespace {

void walk(Hero& hero, float dt) {
    const Vec2 direction = steering(hero.keep.input);
    hero.face(hero.position + direction);
    hero.move(direction * (Hero::speed * dt));
}

void aim(Hero& hero) {
    float nearest = Hero::aim_range;
    for (const Fighter* enemy : hero.keep.standing_enemies()) {
        if (hero.near(nearest, *enemy)) {
            nearest = length(enemy->position - hero.position);
            hero.face(enemy->position);
        }
    }
}

Task<> swing_sword(Hero& hero, Swing swing) {
    aim(hero);
    co_await swing.wind_up;
    for (Fighter* enemy : hero.keep.standing_enemies()) {
        const bool in_front = dot(enemy->position - hero.position, hero.facing) > -enemy->radius;
        if (in_front && hero.near(Hero::reach + enemy->radius, *enemy))
            hero.keep.land(*enemy, {swing.damage, swing.heavy, hero.position});
    }
    co_await swing.recovery;
}

} // namespace

Hero::Hero(Keep& world)
    : Fighter(world, road_start, full_health, 0.45F), machine(world.scheduler, "hero") {
    facing = {1, 0};
    left_limit = meadow.low.x;
}

bool Hero::can_be_hit() const {
    return standing() && !machine.is_in<dodge>();
}

// A skip runs the rest of the story at once, so the outcome need not be repeated here.
State watching(Hero& hero) {
    Machine& story = hero.keep.story.machine;
    co_await race(story.finished(), hero.keep.input.pressed(Action::skip));
    story.fast_forward();
    co_yield alive(hero);
}

State alive(Hero& hero) {
    co_await race(on(hero.blows, hurt, hero),
                  on(hero.keep.boss.health.until_equal(0), victorious, hero), ready(hero));
}

State ready(Hero& hero) {
    const Input<Action>& input = hero.keep.input;
    // The special comes before the slash, so that it gets the press that they share.
    co_await race(on(input.pressed(Action::dodge, Hero::buffer), dodge, hero),
                  on(input.sequence({Action::down, Action::right, Action::attack},
                                    Hero::special_window, Hero::buffer),
                     cleave, hero),
                  on(input.pressed(Action::heavy, Hero::buffer), smash, hero),
                  on(input.pressed(Action::attack, Hero::buffer), slash, hero),
                  each_frame("walk", [&](float dt) { walk(hero, dt); }));
}

State slash(Hero& hero) {
    co_await swing_sword(hero, Hero::light);
    co_yield ready(hero);
}

State smash(Hero& hero) {
    co_await swing_sword(hero, Hero::heavy);
    co_yield ready(hero);
}

State cleave(Hero& hero) {
    co_await swing_sword(hero, Hero::special);
    co_yield ready(hero);
}

State dodge(Hero& hero) {
    hero.face(hero.position + steering(hero.keep.input));
    co_await slide(hero, hero.facing * Hero::dodge_length, Hero::dodge_time);
    co_yield ready(hero);
}

State hurt(Hero& hero, Blow blow) {
    co_await recoil(hero, blow, Hero::hurt_time);
    if (!hero.standing())
        co_yield fallen(hero);
    co_yield alive(hero);
}

State fallen(Hero& /*hero*/) {
    co_await never();
}

State victorious(Hero& /*hero*/) {
    co_await never();
}

} // namespace demo::keep
