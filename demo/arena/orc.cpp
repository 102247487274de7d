#include "arena/orc.hpp"

namespace demo::orc {
namespace {

constexpr float walk_speed = 1.2F;
constexpr float run_speed = 3.5F;
constexpr float arm_length = 1.9F;
constexpr auto wind_up = 500ms;
constexpr auto follow_through = 500ms;

void chase(Orc& orc, float distance) {
    if (!nearer_than(arm_length, orc.position, orc.target))
        orc.position = orc.position + unit(orc.target - orc.position) * distance;
}

} // namespace

State idle(Orc& /*orc*/) {
    co_await never();
}

State walk(Orc& orc) {
    co_await each_frame("chase", [&](float dt) { chase(orc, walk_speed * dt); });
}

State run(Orc& orc) {
    co_await each_frame("chase", [&](float dt) { chase(orc, run_speed * dt); });
}

State attack(Orc& orc) {
    co_await wind_up;
    orc.struck.send();
    co_await follow_through;
    co_yield idle(orc);
}

} // namespace demo::orc
