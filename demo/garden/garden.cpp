#include "garden/garden.hpp"

#include <string>

namespace demo {
namespace {

/// As in "bomb", "bomb2" and "bomb3".
std::string numbered(const std::string& kind, std::size_t earlier) {
    return earlier == 0 ? kind : kind + std::to_string(earlier + 1);
}

} // namespace

Garden::PlantedBomb::PlantedBomb(Garden& garden)
    : Bomb(garden.scheduler_, garden, garden.player.position, numbered("bomb", garden.bombs.size()),
           {}) {}

Garden::PlantedFlytrap::PlantedFlytrap(Garden& garden)
    : Flytrap(garden.scheduler_, garden, garden.player.position,
              numbered("flytrap", garden.flytraps.size()), {}) {}

Garden::Garden(Scheduler& scheduler, Transcript& transcript)
    : player(scheduler), bombs(scheduler, *this), craters(scheduler), flytraps(scheduler, *this),
      scheduler_(scheduler), transcript_(transcript) {
    for (const Vec2 plot : plots)
        bombs.add().position = plot;
    for (const Vec2 bed : {Vec2{-6, 0}, {-5.4F, 5.8F}, {-11.2F, -5.6F}, {-2, -6}})
        flytraps.add().position = bed;
}

void Garden::start() {
    player.machine.go(picking, player);
    for (Bomb& bomb : bombs)
        bomb.machine.go(waiting, bomb);
    for (Flytrap& flytrap : flytraps)
        flytrap.machine.go(open, flytrap);
}

const Bomb* Garden::bomb_at(Vec2 plot) const {
    for (const Bomb& bomb : bombs)
        if (bomb.position == plot)
            return &bomb;
    return nullptr;
}

void Garden::explode(Bomb& bomb) {
    transcript_.say(bomb.machine.name(), "Boom!");
    if (bomb.player_near())
        --player.health;
    craters.add() = {bomb.position, now()};
    bombs.erase(static_cast<PlantedBomb&>(bomb));
    for (Bomb& other : bombs)
        if (nearer_than(Bomb::reach, other.position, bomb.position))
            other.blast_nearby.send();
}

void Garden::bite(const Flytrap& flytrap) {
    transcript_.say(flytrap.machine.name(), "Chomp!");
    --player.health;
}

} // namespace demo
