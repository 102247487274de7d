#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace random_programs {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers on every platform.
class Random {
public:
    explicit Random(std::uint64_t seed) noexcept : state_(seed) {}

    std::uint64_t next() noexcept {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    int below(int bound) noexcept {
        return static_cast<int>(next() % static_cast<std::uint64_t>(bound));
    }

    bool one_in(int odds) noexcept { return below(odds) == 0; }

    std::chrono::milliseconds milliseconds(int bound) noexcept {
        return std::chrono::milliseconds{below(bound)};
    }

    template <class Array>
    auto& pick(Array& items) noexcept {
        return items[static_cast<std::size_t>(below(static_cast<int>(items.size())))];
    }

private:
    std::uint64_t state_;
};

} // namespace random_programs
