// The demo's knight in the State pattern: one current state for movement, and one for combat.

#include "character_pattern.hpp"

#include "knight/knight.hpp"

#include <algorithm>
#include <array>

namespace bench::pattern {
namespace {

// The demo's values, which it keeps private. The checksum fails if they change.
constexpr float walk_speed = 3, run_speed = 6, crouch_speed = 1.5F, jump_speed = 10, gravity = 25;
constexpr Time crouch_time = 200'000, wind_up = 150'000, follow_through = 250'000;
constexpr Time combo_window = 100'000, special_window = 400'000, special_time = 500'000;

struct Knight;
using State = CharacterState<Knight>;

extern const State &idle, &walk, &run, &jump, &crouching, &crouch, &crouch_walk;
extern const State &ready, &attack, &combo, &defend, &special;

struct Knight {
    struct Press {
        Action action = Action::restart;
        Time at = 0;
    };

    void handle(KeyEvent event) {
        // He may have landed in the last tick.
        movement->check(*this);
        if (!keys.feed(event))
            return;
        presses = {presses[1], presses[2], {event.action, now}};
        movement->press(*this, event.action);
        combat->press(*this, event.action);
    }

    void update() {
        movement->update(*this);
        combat->update(*this);
    }

    bool move_to(const State& next) {
        movement = &next;
        next.enter(*this);
        return true;
    }

    bool fight_in(const State& next) {
        combat = &next;
        next.enter(*this);
        return true;
    }

    [[nodiscard]] bool ends_this_tick(Time deadline) const { return deadline <= now + tick_length; }

    void steer(float speed) {
        const float steering = keys.steering();
        if (steering != 0)
            facing = steering;
        position.x = std::clamp(position.x + (steering * (speed * tick_seconds)),
                                -demo::Knight::wall, demo::Knight::wall);
    }

    [[nodiscard]] double checksum() const {
        return checksum_of(position, rise, facing) + checksum_of(movement->name()) +
               checksum_of(combat->name()) + blows;
    }

    const State* movement = &idle;
    const State* combat = &ready;
    Keys keys;
    Time now = 0;
    demo::Vec2 position{-4, 0};
    float rise = 0;
    float facing = 1;
    Time crouch_began = 0;
    Time swing_began = 0;
    bool has_struck = false;
    std::uint32_t blows = 0;
    /// The latest is last.
    std::array<Press, 3> presses{};
};

struct Upright : State {
    bool check(Knight& knight) const override {
        return knight.keys.down(Action::down) && knight.move_to(crouching);
    }
    void press(Knight& knight, Action action) const final {
        if (action == Action::up)
            knight.move_to(jump);
    }

protected:
    ~Upright() = default;
};

struct Idle final : Upright {
    [[nodiscard]] std::string_view name() const override { return "idle"; }
    bool check(Knight& knight) const override {
        return Upright::check(knight) ||
               (knight.keys.steering() != 0 &&
                knight.move_to(knight.keys.down(Action::sprint) ? run : walk));
    }
    void update(Knight& knight) const override {
        if (check(knight))
            knight.movement->update(knight);
    }
};

template <bool Sprinting>
struct Striding final : Upright {
    [[nodiscard]] std::string_view name() const override { return Sprinting ? "run" : "walk"; }
    bool check(Knight& knight) const override {
        return Upright::check(knight) || (knight.keys.steering() == 0 && knight.move_to(idle)) ||
               (knight.keys.down(Action::sprint) != Sprinting &&
                knight.move_to(Sprinting ? walk : run));
    }
    void update(Knight& knight) const override {
        if (check(knight))
            return knight.movement->update(knight);
        knight.steer(Sprinting ? run_speed : walk_speed);
    }
};

struct Jump final : State {
    [[nodiscard]] std::string_view name() const override { return "jump"; }
    void enter(Knight& knight) const override { knight.rise = jump_speed; }
    bool check(Knight& knight) const override {
        return knight.rise < 0 && knight.position.y <= 0 && knight.move_to(idle);
    }
    void update(Knight& knight) const override {
        if (check(knight))
            return knight.movement->update(knight);
        knight.steer(walk_speed);
        const float climb = (knight.rise - (gravity * tick_seconds / 2)) * tick_seconds;
        knight.position.y = std::max(0.0F, knight.position.y + climb);
        knight.rise -= gravity * tick_seconds;
    }
};

struct Crouching final : State {
    [[nodiscard]] std::string_view name() const override { return "crouching"; }
    void enter(Knight& knight) const override { knight.crouch_began = knight.now; }
    void update(Knight& knight) const override {
        if (knight.ends_this_tick(knight.crouch_began + crouch_time))
            knight.move_to(crouch);
    }
};

template <bool Walking>
struct Crouched final : State {
    [[nodiscard]] std::string_view name() const override {
        return Walking ? "crouch_walk" : "crouch";
    }
    bool check(Knight& knight) const override {
        return (!knight.keys.down(Action::down) && knight.move_to(idle)) ||
               ((knight.keys.steering() != 0) != Walking &&
                knight.move_to(Walking ? crouch : crouch_walk));
    }
    void update(Knight& knight) const override {
        if (check(knight))
            knight.movement->update(knight);
        else if (Walking)
            knight.steer(crouch_speed);
    }
};

/// Free to attack or defend.
struct Poised : State {
    bool check(Knight& knight) const final {
        return knight.keys.down(Action::defend) && knight.fight_in(defend);
    }
    void press(Knight& knight, Action action) const override {
        if (action == Action::attack)
            knight.fight_in(attack);
    }

protected:
    ~Poised() = default;
};

struct Ready final : Poised {
    [[nodiscard]] std::string_view name() const override { return "ready"; }
    void press(Knight& knight, Action action) const override {
        const auto& [first, second, third] = knight.presses;
        if (first.action == Action::down && second.action == Action::right &&
            third.action == Action::attack && knight.now - first.at <= special_window)
            knight.fight_in(special);
        else
            Poised::press(knight, action);
    }
    void update(Knight& knight) const override { check(knight); }
};

template <bool Special>
struct Swing final : State {
    [[nodiscard]] std::string_view name() const override { return Special ? "special" : "attack"; }
    void enter(Knight& knight) const override {
        knight.swing_began = knight.now;
        knight.has_struck = false;
    }
    void update(Knight& knight) const override {
        if (!knight.has_struck && knight.ends_this_tick(knight.swing_began + wind_up)) {
            knight.has_struck = true;
            ++knight.blows;
        }
        constexpr Time length = Special ? special_time : wind_up + follow_through;
        if (knight.ends_this_tick(knight.swing_began + length))
            knight.fight_in(Special ? ready : combo);
    }
};

/// The end of an attack.
struct Combo final : Poised {
    [[nodiscard]] std::string_view name() const override { return "attack"; }
    void update(Knight& knight) const override {
        if (!check(knight) &&
            knight.ends_this_tick(knight.swing_began + wind_up + follow_through + combo_window))
            knight.fight_in(ready);
    }
};

struct Defend final : State {
    [[nodiscard]] std::string_view name() const override { return "defend"; }
    void update(Knight& knight) const override {
        if (!knight.keys.down(Action::defend))
            knight.fight_in(ready);
    }
};

const State& idle = shared_state<Idle>;
const State& walk = shared_state<Striding<false>>;
const State& run = shared_state<Striding<true>>;
const State& jump = shared_state<Jump>;
const State& crouching = shared_state<Crouching>;
const State& crouch = shared_state<Crouched<false>>;
const State& crouch_walk = shared_state<Crouched<true>>;
const State& ready = shared_state<Ready>;
const State& attack = shared_state<Swing<false>>;
const State& combo = shared_state<Combo>;
const State& defend = shared_state<Defend>;
const State& special = shared_state<Swing<true>>;

} // namespace
} // namespace bench::pattern

std::unique_ptr<bench::Crowd> bench::virtual_knights(World& world) {
    return std::make_unique<pattern::CharacterCrowd<pattern::Knight>>(world, knight_script());
}
