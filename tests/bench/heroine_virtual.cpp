// The demo's heroine in the State pattern. Firing is pushed over the current state.

#include "character_pattern.hpp"

#include "heroine/heroine.hpp"

#include <optional>
#include <vector>

namespace bench::pattern {
namespace {

// The demo's values, which it keeps private. The checksum fails if they change.
constexpr float walk_speed = 5, sneak_speed = 2, jump_speed = 11, dive_speed = 16;
constexpr Time firing_time = 400'000, jump_buffer = 100'000, ledge_grace = 100'000;

struct Heroine;
using State = CharacterState<Heroine>;

extern const State &stand, &sneak, &jump, &fall, &dive, &firing;

struct Heroine {
    void handle(KeyEvent event) {
        // She may have landed, or left a ledge, in the last tick.
        state->check(*this);
        if (!keys.feed(event))
            return;
        if (event.action == Action::jump)
            jump_pressed = now;
        if (event.action == Action::fire && !pushed)
            fire();
        else
            state->press(*this, event.action);
    }

    void update() {
        state->update(*this);
        body.drop(tick_seconds);
        if (pushed && firing_ends <= now + tick_length) {
            now = firing_ends;
            state = std::exchange(pushed, nullptr);
            state->check(*this);
        }
    }

    bool change(const State& next) {
        state = &next;
        next.enter(*this);
        return true;
    }

    void fire() {
        arrows.push_back({body.position + demo::Vec2{body.facing, 1.15F}, body.facing});
        firing_ends = now + firing_time;
        pushed = std::exchange(state, &firing);
    }

    /// Uses up a recent press of jump, if there is one.
    bool jump_if_pressed() {
        if (!jump_pressed || now - *jump_pressed > jump_buffer)
            return false;
        jump_pressed.reset();
        return change(jump);
    }

    void steer(float speed) { body.walk(keys.steering() * speed * tick_seconds); }

    [[nodiscard]] double checksum() const {
        return checksum_of(body.position, body.rise, body.facing) + checksum_of(state->name()) +
               static_cast<double>(arrows.size());
    }

    const State* state = &stand;
    /// The state to go back to after firing.
    const State* pushed = nullptr;
    Keys keys;
    Time now = 0;
    demo::Body body;
    std::optional<Time> jump_pressed;
    Time left_ledge = 0;
    Time firing_ends = 0;
    std::vector<demo::Arrow> arrows;
};

template <bool Sneaking>
struct OnGround final : State {
    [[nodiscard]] std::string_view name() const override { return Sneaking ? "sneak" : "stand"; }
    bool check(Heroine& heroine) const override {
        return heroine.jump_if_pressed() || (!heroine.body.grounded() && heroine.change(fall));
    }
    void press(Heroine& heroine, Action action) const override {
        if (action == Action::down)
            heroine.change(Sneaking ? stand : sneak);
    }
    void update(Heroine& heroine) const override {
        if (check(heroine))
            return heroine.state->update(heroine);
        heroine.steer(Sneaking ? sneak_speed : walk_speed);
    }
};

struct InAir : State {
    bool check(Heroine& heroine) const final {
        return heroine.body.grounded() && heroine.change(stand);
    }

protected:
    ~InAir() = default;
};

struct Flying : InAir {
    void press(Heroine& heroine, Action action) const override {
        if (action == Action::down)
            heroine.change(dive);
    }
    void update(Heroine& heroine) const final {
        if (check(heroine))
            return heroine.state->update(heroine);
        heroine.steer(walk_speed);
    }

protected:
    ~Flying() = default;
};

struct Jump final : Flying {
    [[nodiscard]] std::string_view name() const override { return "jump"; }
    void enter(Heroine& heroine) const override { heroine.body.rise = jump_speed; }
};

struct Fall final : Flying {
    [[nodiscard]] std::string_view name() const override { return "fall"; }
    void enter(Heroine& heroine) const override { heroine.left_ledge = heroine.now; }
    void press(Heroine& heroine, Action action) const override {
        if (action == Action::jump && heroine.now - heroine.left_ledge <= ledge_grace)
            heroine.jump_if_pressed();
        else
            Flying::press(heroine, action);
    }
};

struct Dive final : InAir {
    [[nodiscard]] std::string_view name() const override { return "dive"; }
    void enter(Heroine& heroine) const override { heroine.body.rise = -dive_speed; }
    void update(Heroine& heroine) const override {
        if (check(heroine))
            heroine.state->update(heroine);
    }
};

struct Firing final : State {
    [[nodiscard]] std::string_view name() const override { return "firing"; }
    void update(Heroine& /*heroine*/) const override {}
};

const State& stand = shared_state<OnGround<false>>;
const State& sneak = shared_state<OnGround<true>>;
const State& jump = shared_state<Jump>;
const State& fall = shared_state<Fall>;
const State& dive = shared_state<Dive>;
const State& firing = shared_state<Firing>;

} // namespace
} // namespace bench::pattern

std::unique_ptr<bench::Crowd> bench::virtual_heroines(World& world) {
    return std::make_unique<pattern::CharacterCrowd<pattern::Heroine>>(world, heroine_script());
}
