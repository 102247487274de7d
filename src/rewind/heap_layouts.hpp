#pragma once

// How the standard libraries lay out a `std::vector`, a `std::string` and their heap buffers.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

// A vector's spare capacity may be poisoned.
#if __has_cpp_attribute(gnu::no_sanitize_address)
#define COSTATE_READS_ANY_HEAP_BYTE [[gnu::no_sanitize_address]]
#else
#define COSTATE_READS_ANY_HEAP_BYTE
#endif

namespace costate::detail {

inline constexpr std::size_t word_size = sizeof(std::uintptr_t);

template <class T>
COSTATE_READS_ANY_HEAP_BYTE T read_heap(const std::byte* place) noexcept {
    T value{};
    std::memcpy(&value, place, sizeof value);
    return value;
}

/// Microsoft's STL pads a buffer of 4096 bytes or more, to align it to 32. The word before the
/// buffer holds the block's address. Returns the buffer if such a one starts `offset` bytes into
/// `block`.
inline std::optional<std::span<const std::byte>> padded_buffer(std::span<const std::byte> block,
                                                               std::size_t offset) noexcept {
    constexpr std::size_t smallest = 4096;
    constexpr std::size_t alignment = 32;
    constexpr std::size_t padding = word_size + alignment - 1;
    // A Debug build puts this word before the address.
    constexpr auto sentinel = static_cast<std::uintptr_t>(0xfafa'fafa'fafa'fafa);

    const auto start = reinterpret_cast<std::uintptr_t>(block.data());
    if (block.size() < smallest + padding || offset < word_size || offset > padding + word_size ||
        (start + offset) % alignment != 0)
        return std::nullopt;
    const std::byte* data = block.data() + offset;
    if (read_heap<std::uintptr_t>(data - word_size) != start)
        return std::nullopt;
    const bool is_debug =
        offset >= 2 * word_size && read_heap<std::uintptr_t>(data - (2 * word_size)) == sentinel;
    if (!is_debug && offset > padding)
        return std::nullopt;
    return std::span{data, block.size() - padding - (is_debug ? word_size : 0)};
}

/// Whether the words of `part` around `place`, which points to `buffer`, read as a vector or string
/// that owns it.
inline bool is_container(std::span<const std::byte> part, const std::byte* place,
                         std::span<const std::byte> buffer) noexcept {
    const auto word = [&](std::ptrdiff_t index) {
        constexpr std::ptrdiff_t step = word_size;
        const std::ptrdiff_t at = place - part.data() + (index * step);
        std::uintptr_t value = 0;
        if (at >= 0 && at + step <= std::ssize(part))
            std::memcpy(&value, part.data() + at, sizeof value);
        return value;
    };
    const std::size_t size = buffer.size();
    constexpr std::uintptr_t top_bit = ~(~std::uintptr_t{0} >> 1);
    constexpr std::ptrdiff_t inline_words = 16 / word_size;

    // A vector: pointers to the start, the end and the end of the capacity.
    if (word(2) == word(0) + size && word(0) <= word(1) && word(1) <= word(2))
        return true;
    // libc++ on Emscripten and Apple's arm64: data, length, capacity with a flag.
    if (word(2) == (size | top_bit) && word(1) < size)
        return true;
    if (size <= 16)
        return false;
    // libstdc++: data, length, capacity.
    if (word(2) + 1 == size && word(1) < size)
        return true;
    // libc++ elsewhere: capacity with a flag, length, data.
    if (word(-2) == size + 1 && word(-1) < size)
        return true;
    // Microsoft's STL: data in place of 16 inline bytes, length, capacity.
    return word(inline_words + 1) + 1 == size && word(inline_words) < size &&
           read_heap<char>(buffer.data() + word(inline_words)) == '\0';
}

} // namespace costate::detail

#undef COSTATE_READS_ANY_HEAP_BYTE
