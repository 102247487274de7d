#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

// Helpers for bit sets that are stored as arrays of 64-bit words. `index` is a position in the
// whole set, not in one word.

constexpr std::uint64_t bit(std::size_t index) noexcept {
    return std::uint64_t{1} << (index % 64);
}

/// The bit of `index`, and those above it in its word.
constexpr std::uint64_t bits_from(std::size_t index) noexcept {
    return ~std::uint64_t{0} << (index % 64);
}

/// `bits` must not be zero.
constexpr std::size_t lowest_bit(std::uint64_t bits) noexcept {
    return static_cast<unsigned>(std::countr_zero(bits));
}

} // namespace costate::detail
