#include "keep/hourglass.hpp"

#include "keep/keep.hpp"

namespace demo::keep {

Hourglass::Hourglass(Keep& world) : keep(world), machine(world.scheduler, "hourglass") {}

State full(Hourglass& glass) {
    co_await glass.keep.input.pressed(Action::slow);
    co_yield running(glass);
}

State running(Hourglass& glass) {
    TimeGroup& enemies = glass.keep.enemies;
    enemies.set_speed(Hourglass::enemy_speed);
    const auto restore = on_exit([&] { enemies.set_speed(1); });
    co_await Hourglass::running_time;
    co_yield refilling(glass);
}

State refilling(Hourglass& glass) {
    co_await Hourglass::refill_time;
    co_yield full(glass);
}

} // namespace demo::keep
