// Run `./dev live`, change anything here, and save.

#include "world.hpp"

#include <costate/live_states.hpp>

#include <algorithm>
#include <cmath>

using namespace costate;
using namespace std::chrono_literals;

namespace {

bool touch(const Disc& a, const Disc& b) {
    return std::hypot(a.x - b.x, a.y - b.y) < a.radius + b.radius;
}

State flying(World& world, Shot& shot, float turns) {
    const auto move = [&](float dt) {
        const float speed = 90;
        shot.disc.x += std::cos(turns * 6.283F) * speed * dt;
        shot.disc.y += std::sin(turns * 6.283F) * speed * dt;
        shot.disc.colour = 0xffb347;
    };
    const auto hits = [&] { return touch(shot.disc, world.player); };
    co_await race(each_frame(move), until(hits), 3s);
    if (hits())
        ++world.hits;
    world.shots.erase(shot);
}

State firing(World& world) {
    const int arms = 3;
    for (int arm = 0; arm < arms; ++arm) {
        Shot& shot = world.shots.add();
        shot.disc = {world.turret.x, world.turret.y, 5, world.turret.colour};
        shot.brain.go(flying, world, shot, world.aim + (static_cast<float>(arm) / arms));
    }
    world.aim += 0.02F;
    co_await on(90ms, firing, world);
}

State dodging(World& world) {
    co_await each_frame([&](float dt) {
        const float step = 200 * dt;
        Disc& player = world.player;
        player.x += world.input.axis(Action::left, Action::right) * step;
        player.y += world.input.axis(Action::up, Action::down) * step;
        player.x = std::clamp(player.x, 0.0F, World::size);
        player.y = std::clamp(player.y, 0.0F, World::size);
    });
}

void list_states(StateList& list) {
    list.states<flying, firing, dodging>();
}

void start_game(World& world) {
    world.turret_brain.go(firing, world);
    world.player_brain.go(dodging, world);
}

} // namespace

COSTATE_LIVE_STATES(list_states, start_game);
