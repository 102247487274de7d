#pragma once

// For a long run, or to repeat one program, set these in the environment:
//   COSTATE_RANDOM_SEED   the first seed (1)
//   COSTATE_RANDOM_COUNT  how many seeds each property gets (100)
//   COSTATE_RANDOM_TRACE  prints each step

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace random_programs {

/// The seeds of this run. A slow property takes only every `stride`-th.
inline std::vector<std::uint64_t> seeds(std::uint64_t stride = 1) {
    const auto setting = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
        const char* text = std::getenv(name);
        return text ? std::stoull(text) : otherwise;
    };
    const std::uint64_t first = setting("COSTATE_RANDOM_SEED", 1);
    const std::uint64_t count = setting("COSTATE_RANDOM_COUNT", 100);
    std::vector<std::uint64_t> all;
    for (std::uint64_t offset = 0; offset < count; offset += stride)
        all.push_back(first + offset);
    return all;
}

} // namespace random_programs
