#pragma once

// Hashes that are the same on every platform.

#include <cstdint>
#include <string_view>

namespace costate::detail {

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) noexcept {
    hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15 + 1;
    return hash ^ (hash >> 29);
}

constexpr std::uint64_t hash_of_text(std::string_view text) noexcept {
    std::uint64_t hash = 0;
    for (const char byte : text)
        hash = mixed(hash, static_cast<unsigned char>(byte));
    return hash;
}

/// At most nine digits, for a document. Only zero gives zero.
constexpr std::uint32_t shortened(std::uint64_t hash) noexcept {
    return hash == 0 ? 0 : static_cast<std::uint32_t>(hash % 999'999'937) + 1;
}

} // namespace costate::detail
