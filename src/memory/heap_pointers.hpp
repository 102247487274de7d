#pragma once

// Which heap block a word points to.

#include "memory/heap_map.hpp"

#include <cstddef>
#include <cstring>

// A vector's spare capacity may be poisoned, and another thread may be using its block.
#if defined(__GNUC__) || defined(__clang__)
#define COSTATE_READS_ANY_HEAP_BYTE __attribute__((no_sanitize("address", "thread")))
#else
#define COSTATE_READS_ANY_HEAP_BYTE
#endif

namespace costate::detail {

inline constexpr std::size_t word_size = sizeof(Address);

/// Reads from a block that cannot be freed meanwhile. `address` is aligned for a `T`.
template <class T>
COSTATE_READS_ANY_HEAP_BYTE T read_heap(Address address) noexcept {
    return *reinterpret_cast<const volatile T*>(address); // NOLINT(performance-no-int-to-ptr)
}

inline Address read_word(const std::byte* place) noexcept {
    Address word = 0;
    std::memcpy(&word, place, sizeof word);
    return word;
}

/// The start of the live or retired block that `word` points to, or a short way into. Else zero.
Address block_near(Address word) noexcept;

/// If `word` points to the start of the data in the live block at `block`, returns the size of that
/// data, and else zero. The data may follow a header that a compiler or a standard library adds.
std::size_t size_of_data(Address word, Address block) noexcept;

/// Adds `flag` to the live block whose data starts at `word`, if there is one.
void flag_pointee(Address word, HeapBlock::Flag flag) noexcept;

} // namespace costate::detail

#undef COSTATE_READS_ANY_HEAP_BYTE
