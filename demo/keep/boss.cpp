#include "keep/boss.hpp"

#include "keep/keep.hpp"

#include <costate/inspect.hpp>

#include <array>
#include <span>

namespace demo::keep {
namespace {

struct Move {
    unsigned weight;
    State (*state)(Boss&);
};

constexpr std::array<Move, 3> calm_moves{{{3, whirl}, {2, slam}, {2, charge}}};
constexpr std::array<Move, 4> enraged_moves{{{2, whirl}, {3, slam}, {3, charge}, {2, summon}}};

State choose(Boss& boss, std::span<const Move> moves) {
    unsigned total = 0;
    for (const Move& move : moves)
        total += move.weight;
    Saved roll = static_cast<unsigned>(boss.dice() % total);
    for (; *roll >= moves.front().weight; moves = moves.subspan(1))
        *roll -= moves.front().weight;
    return moves.front().state(boss);
}

// Ends when a heavy blow has landed and no committed swing is under way.
Task<> thrown_off_balance(Boss& boss) {
    for (Blow blow; !blow.heavy;)
        blow = co_await boss.blows;
    const Permit footing = co_await boss.footing.acquire();
}

} // namespace

Boss::Boss(Keep& world)
    : Fighter(world, throne, full_health, 0.9F), footing(world.scheduler, 1, "footing"),
      machine(world.scheduler, "boss") {}

State waiting(Boss& boss) {
    co_await until("hero near", [&] { return boss.near(Boss::waking_distance, boss.keep.hero); });
    co_yield awake(boss);
}

State awake(Boss& boss) {
    const auto health = show("health", [&] { return boss.health.get(); });
    co_await race(on(boss.health.until_equal(0), defeated(boss)),
                  on(boss.keep.hero.health.until_equal(0), gloating(boss)),
                  fighting(boss, calm(boss)));
}

State fighting(Boss& boss, State moves) {
    Resumable body{std::move(moves)};
    while ((co_await race(thrown_off_balance(boss), body)).index() == 0)
        co_await staggered(boss);
}

State staggered(Boss& /*boss*/) {
    co_await Boss::stagger_time;
}

// The phase changes between two moves, so it never interrupts a committed swing.
State calm(Boss& boss) {
    while (boss.health.get() > Boss::enraged_health) {
        checkpoint();
        co_await stalk(boss, Boss::calm_stalk_time);
        co_await choose(boss, calm_moves);
    }
    co_yield enraged(boss);
}

State enraged(Boss& boss) {
    co_await summon(boss);
    for (;;) {
        checkpoint();
        co_await stalk(boss, Boss::enraged_stalk_time);
        co_await choose(boss, enraged_moves);
    }
}

State stalk(Boss& boss, Duration time) {
    const Vec2& target = boss.keep.hero.position;
    co_await race(time, each_frame("approach hero", [&](float dt) {
                      boss.approach(target, Boss::speed * dt, Boss::stalking_distance);
                  }));
}

State whirl(Boss& boss) {
    co_await Boss::wind_up;
    const auto hitbox = boss.keep.hitbox.switch_on(Boss::whirl_radius);
    co_await Boss::whirl_time;
}

State charge(Boss& boss) {
    boss.face(boss.keep.hero.position);
    co_await Boss::wind_up;
    const auto hitbox = boss.keep.hitbox.switch_on(Boss::charge_radius);
    co_await slide(boss, boss.facing * Boss::charge_length, Boss::charge_time);
}

State slam(Boss& boss) {
    const Permit committed = co_await boss.footing.acquire();
    co_await Boss::slam_wind_up;
    Hero& hero = boss.keep.hero;
    if (hero.can_be_hit() && boss.near(Boss::slam_radius, hero))
        boss.keep.land(hero, {Boss::slam_damage, true, boss.position});
    co_await Boss::slam_recovery;
}

// The new guards start in the boss's time group, so they are as slow as it is.
State summon(Boss& boss) {
    co_await Boss::summon_time;
    for (const float y : {yard.high.y - 0.5F, yard.low.y + 0.5F})
        if (Guard* guard = boss.keep.add_guard({boss.position.x, y}))
            guard->machine.go(on_duty, *guard, arriving(*guard));
}

State gloating(Boss& /*boss*/) {
    co_await never();
}

State defeated(Boss& /*boss*/) {
    co_await never();
}

} // namespace demo::keep
