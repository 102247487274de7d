#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

// For sets that are kept as words of 64 bits. `index` counts through all the words.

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
