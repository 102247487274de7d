#pragma once

#include "keep/fighter.hpp"

namespace demo::keep {

/// One of the hero's attacks. Its blow lands after the wind-up and before the recovery.
struct Swing {
    Duration wind_up;
    Duration recovery;
    int damage;
    bool heavy;
};

struct Hero : Fighter {
    static constexpr int full_health = 8;
    static constexpr float speed = 5;
    static constexpr float reach = 2.4F;
    static constexpr float aim_range = 4; ///< A swing turns to the nearest enemy within this.
    static constexpr float dodge_length = 3.5F;
    static constexpr Swing light{150ms, 200ms, 1, false};
    static constexpr Swing heavy{500ms, 400ms, 3, true};
    static constexpr Swing special{150ms, 600ms, 3, true};
    static constexpr Duration special_window = 500ms; ///< For down, right and attack.
    static constexpr Duration dodge_time = 350ms;
    static constexpr Duration hurt_time = 250ms;
    static constexpr Duration buffer = 250ms; ///< How early a key may be pressed.

    explicit Hero(Keep& world);

    [[nodiscard]] bool can_be_hit() const;

    void fields(auto& f) {
        f("fighter", static_cast<Fighter&>(*this));
        f("machine", machine);
    }

    Machine machine;
};

State watching(Hero& hero);
State alive(Hero& hero);
State ready(Hero& hero);
State slash(Hero& hero);
State smash(Hero& hero);
State cleave(Hero& hero);
State dodge(Hero& hero);
State hurt(Hero& hero, Blow blow);
State fallen(Hero& hero);
State victorious(Hero& hero);

} // namespace demo::keep
