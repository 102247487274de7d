#pragma once

#include "keep/fighter.hpp"

#include <cstddef>
#include <optional>

namespace demo::keep {

/// What the guards share.
struct Squad {
    static constexpr int most_attackers = 2;

    explicit Squad(Scheduler& scheduler)
        : turns(scheduler, most_attackers, "turn to attack"),
          sighting(scheduler, std::nullopt, "sighting") {}

    void fields(auto& f) {
        f("turns", turns);
        f("sighting", sighting);
    }

    Semaphore turns;
    Property<std::optional<Vec2>> sighting; ///< Where the hero was seen, until a search fails.
};

struct Guard : Fighter {
    static constexpr int full_health = 3;
    static constexpr float walk_speed = 1.5F;
    static constexpr float run_speed = 3.5F;
    static constexpr float sight = 5.5F;
    static constexpr float field_of_view = 0.7F; ///< In radians, to either side.
    static constexpr float hearing = 2;
    static constexpr float escape_distance = 9;
    static constexpr float queueing_distance = 2.7F;
    static constexpr float waiting_distance = 2.4F;
    static constexpr float lunge_length = 1.4F;
    static constexpr float reach = 1.5F;
    static constexpr float beat_length = 4; ///< From its post towards the gate.
    static constexpr Duration arrival_time = 1s;
    static constexpr Duration rest_time = 1s; ///< At each end of its beat.
    static constexpr Duration search_time = 4s;
    static constexpr Duration wind_up = 700ms;
    static constexpr Duration lunge_time = 100ms;
    static constexpr Duration recovery = 700ms;
    static constexpr Duration flinch_time = 400ms;
    static constexpr Duration fade_time = 2s;

    explicit Guard(Keep& world);

    void fields(auto& f) {
        f("fighter", static_cast<Fighter&>(*this));
        f("post", post);
        f("slot", slot);
        f("machine", machine);
    }

    Vec2 post;
    std::size_t slot = 0; ///< Below `Keep::most_guards`. No other guard has it meanwhile.
    Machine machine;
};

/// Runs `orders` and its successors, until a blow lands or the boss is defeated.
State on_duty(Guard& guard, State orders);
State arriving(Guard& guard);
State patrol(Guard& guard);
State investigate(Guard& guard, std::optional<Vec2> place);
State chase(Guard& guard);
State attack(Guard& guard, Permit turn);
State flinch(Guard& guard, Blow blow);
State fallen(Guard& guard);

} // namespace demo::keep
