#pragma once

#include <cstdint>

namespace demo {

/// From 0 to 1, looking random but always the same for a seed.
constexpr float noise(int seed) {
    std::uint32_t bits = (static_cast<std::uint32_t>(seed) + 1) * 0x9e3779b1U;
    bits = (bits ^ (bits >> 15U)) * 0x85ebca6bU;
    return static_cast<float>((bits ^ (bits >> 13U)) & 0xffffU) / 65535;
}

} // namespace demo
