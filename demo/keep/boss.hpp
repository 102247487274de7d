#pragma once

#include "keep/fighter.hpp"

#include <random>

namespace demo::keep {

struct Boss : Fighter {
    static constexpr int full_health = 30;
    static constexpr int enraged_health = 15;
    static constexpr float waking_distance = 6;
    static constexpr float speed = 3;
    static constexpr float stalking_distance = 2.2F;
    static constexpr float whirl_radius = 3;
    static constexpr float charge_radius = 1.5F;
    static constexpr float charge_length = 8;
    static constexpr float slam_radius = 4;
    static constexpr int slam_damage = 2;
    static constexpr Duration calm_stalk_time = 1500ms;
    static constexpr Duration enraged_stalk_time = 750ms;
    static constexpr Duration wind_up = 700ms; ///< Of a whirl or a charge.
    static constexpr Duration whirl_time = 1300ms;
    static constexpr Duration charge_time = 800ms;
    static constexpr Duration slam_wind_up = 1200ms;
    static constexpr Duration slam_recovery = 600ms;
    static constexpr Duration summon_time = 1s;
    static constexpr Duration stagger_time = 600ms;

    explicit Boss(Keep& world);

    void fields(auto& f) {
        f("fighter", static_cast<Fighter&>(*this));
        f("footing", footing);
        f("dice", dice);
        f("machine", machine);
    }

    Semaphore footing;     ///< One permit. A committed swing holds it, and a stagger needs it.
    std::minstd_rand dice; ///< Always seeded the same, so that a recording replays.
    Machine machine;
};

State waiting(Boss& boss);
State awake(Boss& boss);

/// Runs `moves`, and freezes it for a stagger after each heavy blow.
State fighting(Boss& boss, State moves);
State staggered(Boss& boss);
State calm(Boss& boss);
State enraged(Boss& boss);
State stalk(Boss& boss, Duration time);
State whirl(Boss& boss);
State charge(Boss& boss);
State slam(Boss& boss);
State summon(Boss& boss);
State gloating(Boss& boss);
State defeated(Boss& boss);

} // namespace demo::keep
