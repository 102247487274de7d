#include "garden/garden.hpp"

#include <string>

namespace demo {
namespace {

// The bombs of each row are in reach of one another's blasts.
constexpr auto bomb_places =
    std::to_array<Vec2>({{6, 0}, {2, 6.2F}, {4.6F, 5.6F}, {7.2F, 6.5F}, {7, -6}, {9.6F, -5.4F}});

/// `bomb`, `bomb2`, `bomb3` and so on.
std::string numbered(const char* name, std::size_t index) {
    return index == 0 ? name : name + std::to_string(index + 1);
}

} // namespace

Garden::Garden(Scheduler& scheduler, Transcript& transcript)
    : player(scheduler), flytraps{{{*this, player.position, {-6, 0}},
                                   {*this, player.position, {-5.4F, 5.8F}},
                                   {*this, player.position, {-11.2F, -5.6F}},
                                   {*this, player.position, {-2, -6}}}},
      scheduler_(scheduler), transcript_(transcript) {
    player.machine = scheduler.spawn("player", picking, player);
    for (std::size_t i = 0; i < plots.size(); ++i) {
        plots[i].position = bomb_places[i];
        Bomb& bomb = plots[i].bomb.emplace(scheduler, *this, player.position, bomb_places[i]);
        bomb.machine = scheduler.spawn(numbered("bomb", i), waiting, bomb);
    }
    for (std::size_t i = 0; i < flytraps.size(); ++i)
        flytraps[i].machine = scheduler.spawn(numbered("flytrap", i), open, flytraps[i]);
}

void Garden::explode(Bomb& bomb) {
    transcript_.say(bomb.machine.name(), "Boom!");
    if (bomb.player_near())
        --player.health;
    for (Plot& plot : plots) {
        if (!plot.bomb)
            continue;
        if (&*plot.bomb == &bomb) {
            plot.blown_at = now();
            // The bomb's own state is calling this, so remove the bomb only after it returns.
            scheduler_.defer([&plot] { plot.bomb.reset(); });
        } else if (nearer_than(Bomb::reach, plot.position, bomb.position)) {
            plot.bomb->blast_nearby.send();
        }
    }
}

void Garden::bite(const Flytrap& flytrap) {
    transcript_.say(flytrap.machine.name(), "Chomp!");
    --player.health;
}

} // namespace demo
