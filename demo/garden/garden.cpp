#include "garden/garden.hpp"

namespace demo {

// The bombs of each row are in reach of one another's blasts.
Garden::Garden(Scheduler& scheduler, Transcript& transcript)
    : player(scheduler),
      plots{plot_at(scheduler, "bomb", {6, 0}),        plot_at(scheduler, "bomb2", {2, 6.2F}),
            plot_at(scheduler, "bomb3", {4.6F, 5.6F}), plot_at(scheduler, "bomb4", {7.2F, 6.5F}),
            plot_at(scheduler, "bomb5", {7, -6}),      plot_at(scheduler, "bomb6", {9.6F, -5.4F})},
      flytraps{{{scheduler, *this, player.position, "flytrap", {-6, 0}},
                {scheduler, *this, player.position, "flytrap2", {-5.4F, 5.8F}},
                {scheduler, *this, player.position, "flytrap3", {-11.2F, -5.6F}},
                {scheduler, *this, player.position, "flytrap4", {-2, -6}}}},
      scheduler_(scheduler), transcript_(transcript) {
    player.machine.go(picking, player);
    for (Plot& plot : plots)
        plot.bomb->machine.go(waiting, *plot.bomb);
    for (Flytrap& flytrap : flytraps)
        flytrap.machine.go(open, flytrap);
}

Garden::Plot Garden::plot_at(Scheduler& scheduler, std::string_view name, Vec2 place) {
    return {.position = place,
            .bomb = std::make_optional<Bomb>(scheduler, *this, player.position, name, place)};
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
