#include "keep/keep.hpp"

#include <algorithm>
#include <array>

namespace demo::keep {
namespace {

constexpr std::array<Vec2, 4> guard_posts{{{-3, -1.5F}, {-1, 2}, {0, -5}, {4, 0.5F}}};
constexpr float elbow_room = 1.9F;
constexpr float jostling_speed = 4;

} // namespace

Keep::Keep(Scheduler& clock, Transcript& lines) : scheduler(clock), transcript(lines) {
    world.add(story.machine);
    world.add(hourglass.machine);
    world.add(hit_stop.machine);
    fighters.add(hero.machine);
    enemies.add(boss.machine);
    enemies.add(hitbox.machine);
}

void Keep::start() {
    menu.machine.go(closed, menu);
    story.machine.go(cutscene, story);
    hit_stop.machine.go(idle, hit_stop);
    hero.machine.go(watching, hero);
    boss.machine.go(waiting, boss);
    hitbox.machine.go(armed, hitbox);
    for (const Vec2 post : guard_posts) {
        Guard& guard = *add_guard(post);
        enemies.add(guard.machine);
        guard.machine.go(on_duty, guard, patrol(guard));
    }
}

void Keep::land(Fighter& victim, Blow blow) {
    hit_stop.impacts.send({victim.position, blow.heavy});
    victim.health.set(std::max(0, victim.health.get() - blow.damage));
    victim.blows.send(blow);
}

Guard* Keep::add_guard(Vec2 place) {
    for (std::size_t slot = 0; slot < most_guards; ++slot) {
        if (guard_in(slot) != nullptr)
            continue;
        ++guards_added;
        Guard& guard = guards.add();
        guard.position = guard.post = place;
        guard.slot = slot;
        return &guard;
    }
    return nullptr;
}

const Guard* Keep::guard_in(std::size_t slot) const {
    for (const Guard& guard : guards)
        if (guard.slot == slot)
            return &guard;
    return nullptr;
}

std::vector<Fighter*> Keep::standing_enemies() {
    std::vector<Fighter*> found;
    if (boss.standing())
        found.push_back(&boss);
    for (Guard& guard : guards)
        if (guard.standing())
            found.push_back(&guard);
    return found;
}

Vec2 Keep::crowding(const Fighter& fighter) {
    std::vector<Fighter*> others = standing_enemies();
    others.push_back(&hero);
    Vec2 velocity;
    for (const Fighter* other : others) {
        const Vec2 away = fighter.position - other->position;
        const float overlap = std::max(0.0F, elbow_room + other->radius - length(away));
        velocity = velocity + unit(away) * (overlap * jostling_speed);
    }
    return velocity;
}

} // namespace demo::keep
