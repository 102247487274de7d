#include "keep/hitbox.hpp"

#include "keep/keep.hpp"

namespace demo::keep {

Hitbox::Hitbox(Keep& world) : keep(world), machine(world.scheduler, "hitbox") {}

State armed(Hitbox& hitbox) {
    Hero& hero = hitbox.keep.hero;
    const Boss& boss = hitbox.keep.boss;
    co_await until("touches hero",
                   [&] { return boss.near(hitbox.radius, hero) && hero.can_be_hit(); });
    hitbox.keep.land(hero, {.heavy = true, .from = boss.position});
    co_yield spent(hitbox);
}

// After a hit it is harmless for a while, so one touch hurts once and the hero can get away.
State spent(Hitbox& hitbox) {
    co_await Hitbox::spent_time;
    co_yield armed(hitbox);
}

} // namespace demo::keep
