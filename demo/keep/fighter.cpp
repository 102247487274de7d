#include "keep/fighter.hpp"

#include "keep/keep.hpp"

#include <algorithm>

namespace demo::keep {
namespace {

constexpr float light_recoil = 0.4F;
constexpr float heavy_recoil = 2;

} // namespace

Fighter::Fighter(Keep& world, Vec2 place, int full_health, float size)
    : keep(world), position(place), radius(size), health(world.scheduler, full_health, "health"),
      blows(world.scheduler, "blows") {}

bool Fighter::near(float distance, const Fighter& other) const {
    return nearer_than(distance, position, other.position);
}

void Fighter::face(Vec2 place) {
    if (place != position)
        facing = unit(place - position);
}

void Fighter::move(Vec2 step) {
    for (const Vec2 part : {Vec2{step.x, 0}, Vec2{0, step.y}})
        if (const Vec2 next = position + part; walkable(next) && next.x >= left_limit)
            position = next;
}

void Fighter::approach(Vec2 place, float distance, float gap) {
    face(place);
    move(facing * std::clamp(length(place - position) - gap, 0.0F, distance));
}

Task<> slide(Fighter& fighter, Vec2 way, Duration time) {
    Saved done = 0.0F;
    co_await over("slide", time, [&](float progress) {
        fighter.move(way * (progress - *done));
        done = progress;
    });
}

Task<> recoil(Fighter& fighter, Blow blow, Duration time) {
    const float distance = blow.heavy ? heavy_recoil : light_recoil;
    return slide(fighter, unit(fighter.position - blow.from) * distance, time);
}

} // namespace demo::keep
