#include "world.hpp"

#include <cmath>
#include <random>

namespace bench {
namespace {

// On this grid a squared distance is exact in a float, so Lua's doubles agree about reach.
float on_grid(double coordinate) {
    return static_cast<float>(std::round(coordinate * 16) / 16);
}

} // namespace

World::World(std::size_t count) : agents(count) {
    std::mt19937 random;
    const auto fraction = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    for (Agent& agent : agents) {
        agent.position = {on_grid(fraction() * field_size), on_grid(fraction() * field_size)};
        agent.velocity = {on_grid(1 + fraction()), on_grid(1 + fraction())};
        for (Micros& length : agent.lengths)
            length = 1000 * static_cast<Micros>(500 + (fraction() * 2500));
    }
}

void World::advance() {
    const double seconds = ++ticks * double{tick_seconds};
    player = {on_grid((1 + std::sin(seconds * 0.9)) * field_size / 2),
              on_grid((1 + std::sin(seconds * 0.37)) * field_size / 2)};
}

double World::checksum() const {
    double sum = 0;
    for (const Agent& agent : agents)
        sum += static_cast<double>(agent.work) + agent.position.x + agent.position.y;
    return sum;
}

} // namespace bench
