#include "memory/heap_map.hpp"

#include <algorithm>

namespace costate::detail {

constinit HeapMap heap_map;
COSTATE_SHARE_VARIABLE(heap_map)

void HeapMap::add_flag(Address block, HeapBlock::Flag flag) noexcept {
    Mark* mark = block % step == 0 ? marks_.find(block) : nullptr;
    std::uint16_t bits = mark ? mark->load(relaxed) : 0;
    while ((bits & HeapBlock::live) &&
           !mark->compare_exchange_weak(bits, static_cast<std::uint16_t>(bits | flag), relaxed)) {
    }
}

void HeapMap::set_arena(std::span<const std::byte> chunk, Arena* arena) noexcept {
    if (!is_in_use())
        return;
    for (std::size_t offset = 0; offset < chunk.size(); offset += page_size) {
        if (std::atomic<Arena*>* entry = arenas_.make(number_of(&chunk[offset])))
            entry->store(arena, relaxed);
        else
            has_gaps_ = true;
    }
}

std::size_t HeapMap::large_size(Address block) const noexcept {
    std::size_t size = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
        if (const Mark* mark = marks_.find(place_of_digit(block, digit)))
            size |= std::size_t{mark->load(relaxed)} >> flag_bits << (digit * digit_bits);
    }
    return size;
}

COSTATE_RARE void HeapMap::add_carefully(Address block, std::size_t size, unsigned flags) noexcept {
    for (std::size_t digit = 0; size >= large && digit < digits; ++digit)
        set_mark(place_of_digit(block, digit), (size >> (digit * digit_bits)) & large, 0);
    set_mark(block, std::min(size, large), flags);
}

void HeapMap::set_mark(Address address, std::size_t size, unsigned flags) noexcept {
    // `add` does not come here for a leaf that exists, so the extent takes in all of it first.
    constexpr Address span = decltype(marks_)::leaf_span;
    const Address first = std::max(address / span * span, Address{step});
    const Address last = address | (span - 1);
    Address begin = begin_.load(relaxed);
    while ((begin == 0 || first < begin) && !begin_.compare_exchange_weak(begin, first)) {
    }
    Address end = end_.load(relaxed);
    while (end < last && !end_.compare_exchange_weak(end, last)) {
    }

    if (Mark* mark = marks_.make(address))
        mark->store(static_cast<std::uint16_t>(size << flag_bits | flags), relaxed);
    else
        has_gaps_ = true;
}

} // namespace costate::detail
