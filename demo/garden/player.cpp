#include "garden/player.hpp"

#include <algorithm>

namespace demo {
namespace {

constexpr float arm_length = 0.8F;
constexpr auto cheer_time = 2s;

void walk(Player& player, float dt) {
    const Vec2 direction = steering(player.input);
    if (direction != Vec2{})
        player.facing = direction;
    player.position = inside(Player::hedge, player.position + direction * (Player::speed * dt));
    for (Fruit& fruit : player.fruit)
        if (nearer_than(arm_length, fruit.position, player.position))
            fruit.picked = true;
}

bool picked_all(const Player& player) {
    return std::ranges::all_of(player.fruit, &Fruit::picked);
}

} // namespace

State picking(Player& player) {
    co_await race(on(until("no health", [&] { return player.health <= 0; }), fainted, player),
                  on(until("picked all", [&] { return picked_all(player); }), cheering, player),
                  each_frame("walk", [&](float dt) { walk(player, dt); }));
}

// The round is won. The next round starts with new fruit and full health.
State cheering(Player& player) {
    co_await cheer_time;
    for (Fruit& fruit : player.fruit)
        fruit.picked = false;
    player.health = Player::full_health;
    co_yield picking(player);
}

State fainted(Player& /*player*/) {
    co_await never();
}

} // namespace demo
