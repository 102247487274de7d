#pragma once

#include "common/game.hpp"

namespace demo {

/// One body and one `Input`, driven by two machines that know nothing of each other.
struct Knight {
    static constexpr float wall = 7.5F; ///< The yard runs from `-wall` to `wall`.

    explicit Knight(Scheduler& scheduler)
        : input(scheduler), struck(scheduler, "struck"), movement(scheduler, "movement"),
          combat(scheduler, "combat") {}

    [[nodiscard]] float steering() const { return input.axis(Action::left, Action::right); }

    [[nodiscard]] bool crouched() const;

    void fields(auto& f) {
        f("input", input);
        f("struck", struck);
        f("position", position);
        f("rise", rise);
        f("facing", facing);
        f("movement", movement);
        f("combat", combat);
    }

    Input<Action> input;
    Signal<> struck; ///< Sent as the sword comes down.
    Vec2 position{-4, 0};
    float rise = 0; ///< Upward speed.
    float facing = 1;
    Machine movement;
    Machine combat;
};

namespace movement {
State idle(Knight& knight);
State walk(Knight& knight);
State run(Knight& knight);
State jump(Knight& knight);
State crouching(Knight& knight);
State crouch(Knight& knight);
State crouch_walk(Knight& knight);
} // namespace movement

namespace combat {
State ready(Knight& knight);
State attack(Knight& knight);
State defend(Knight& knight);
State special(Knight& knight);
} // namespace combat

inline bool Knight::crouched() const {
    return movement.is_in<movement::crouching>() || movement.is_in<movement::crouch>() ||
           movement.is_in<movement::crouch_walk>();
}

} // namespace demo
