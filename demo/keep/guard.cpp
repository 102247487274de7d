#include "keep/guard.hpp"

#include "keep/keep.hpp"

#include <string>

namespace demo::keep {
namespace {

bool can_follow_hero(const Guard& guard) {
    const Hero& hero = guard.keep.hero;
    return hero.standing() && !meadow.has(hero.position) &&
           guard.near(Guard::escape_distance, hero);
}

bool sees_hero(const Guard& guard) {
    const Hero& hero = guard.keep.hero;
    const bool ahead =
        dot(unit(hero.position - guard.position), guard.facing) > std::cos(Guard::field_of_view);
    return can_follow_hero(guard) && guard.near(ahead ? Guard::sight : Guard::hearing, hero);
}

void run_to(Guard& guard, Vec2 place, float dt) {
    guard.approach(place, Guard::run_speed * dt, Guard::waiting_distance);
    guard.move(guard.keep.crowding(guard) * dt);
}

Task<> walk_beat(Guard& guard) {
    const Vec2 far_end{std::fmax(guard.post.x - Guard::beat_length, yard.low.x), guard.post.y};
    for (;;) {
        checkpoint();
        for (const Vec2 end : {far_end, guard.post}) {
            co_await race(
                until("end of beat", [&] { return nearer_than(0.1F, guard.position, end); }),
                each_frame("walk", [&](float dt) { guard.approach(end, Guard::walk_speed * dt); }));
            co_await Guard::rest_time;
        }
    }
}

// A guard joins the queue once it is near enough to use its turn.
Task<Permit> wait_for_turn(Guard& guard) {
    co_await until("hero near",
                   [&] { return guard.near(Guard::queueing_distance, guard.keep.hero); });
    co_return co_await guard.keep.squad.turns.acquire();
}

} // namespace

Guard::Guard(Keep& world)
    : Fighter(world, {}, full_health, 0.45F),
      machine(world.scheduler, "guard" + std::to_string(world.guards_added)) {}

State on_duty(Guard& guard, State orders) {
    co_await race(on(guard.blows, flinch, guard),
                  on(guard.keep.boss.health.until_equal(0), fallen(guard)), std::move(orders));
}

State arriving(Guard& guard) {
    co_await Guard::arrival_time;
    co_yield chase(guard);
}

State patrol(Guard& guard) {
    const auto reported = [](std::optional<Vec2> place) { return place.has_value(); };
    co_await race(on(until("sees hero", [&] { return sees_hero(guard); }), chase(guard)),
                  on(guard.keep.squad.sighting.until(reported), investigate, guard),
                  walk_beat(guard));
}

State investigate(Guard& guard, std::optional<Vec2> place) {
    co_await race(on(until("sees hero", [&] { return sees_hero(guard); }), chase(guard)),
                  Guard::search_time,
                  each_frame("run to sighting", [&](float dt) { run_to(guard, *place, dt); }));
    guard.keep.squad.sighting.set(std::nullopt);
    co_yield patrol(guard);
}

State chase(Guard& guard) {
    const Vec2& target = guard.keep.hero.position;
    guard.keep.squad.sighting.set(target);
    co_await race(until("hero lost", [&] { return !can_follow_hero(guard); }),
                  on(wait_for_turn(guard), attack, guard),
                  each_frame("run to hero", [&](float dt) { run_to(guard, target, dt); }));
    co_yield investigate(guard, target);
}

// The turn passes to the next guard however this state ends.
State attack(Guard& guard, [[maybe_unused]] Permit turn) {
    Hero& hero = guard.keep.hero;
    guard.face(hero.position);
    const float gap = length(hero.position - guard.position) - guard.radius - hero.radius;
    const Saved lunge = guard.facing * std::fmin(gap, Guard::lunge_length);
    const Vec2 back = *lunge * -1;
    co_await Guard::wind_up;
    co_await slide(guard, *lunge, Guard::lunge_time);
    const Vec2 spear = guard.position + guard.facing * (Guard::reach / 2);
    if (hero.can_be_hit() && nearer_than(Guard::reach / 2, spear, hero.position))
        guard.keep.land(hero, {.from = guard.position});
    co_await slide(guard, back, Guard::recovery);
    co_yield chase(guard);
}

State flinch(Guard& guard, Blow blow) {
    co_await recoil(guard, blow, Guard::flinch_time);
    if (!guard.standing())
        co_yield fallen(guard);
    co_yield on_duty(guard, chase(guard));
}

State fallen(Guard& guard) {
    co_await Guard::fade_time;
    guard.keep.guards.erase(guard);
}

} // namespace demo::keep
