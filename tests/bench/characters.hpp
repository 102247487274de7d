#pragma once

// Crowds of the demo's characters, each of whom has a player of their own.

#include "realistic.hpp"

#include "common/vec2.hpp"

#include <functional>
#include <string_view>

namespace bench {

/// The demo's own states, beside the same behaviour written in the State pattern.
RealisticCrowdMaker costate_knights, virtual_knights;
RealisticCrowdMaker costate_heroines, virtual_heroines;

/// The bytes that each of the world's knights takes after `ticks`: its share of the most that the
/// arena has had in use, and its own size.
double bytes_per_knight(World& world, int ticks);

/// What a body adds to a checksum.
inline double checksum_of(demo::Vec2 position, float rise, float facing) {
    return double{position.x} + (3.0 * position.y) + (5.0 * rise) + (7.0 * facing);
}

/// What being in the state of this name adds to a checksum.
inline double checksum_of(std::string_view state) {
    return static_cast<double>(std::hash<std::string_view>{}(state) % 1000);
}

template <class Characters>
double checksum_of_all(const Characters& characters) {
    double sum = 0;
    for (const auto& character : characters)
        sum += character.checksum();
    return sum;
}

} // namespace bench
