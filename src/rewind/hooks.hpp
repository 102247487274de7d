#pragma once

// The bodies of `note_new` and `note_delete`, which costate::rewind_check has inline.

#include "base/inline.hpp"
#include "memory/arena.hpp"
#include "memory/heap_map.hpp"
#include "rewind/quarantine.hpp"

#include <cstddef>

namespace costate::detail {

COSTATE_INLINE void* after_new(void* block, std::size_t size) noexcept {
    unsigned flags = HeapBlock::live;
    if (current_arena && current_arena->ownership.checked) [[unlikely]]
        flags |= HeapBlock::owned;
    if (block) [[likely]]
        heap_map.add(number_of(block), size, flags);
    return block;
}

COSTATE_INLINE void instead_of_delete(void* block, void (*release)(void* block)) noexcept {
    if (!block) [[unlikely]]
        return;
    if (is_holding_back.load(std::memory_order_relaxed))
        return hold_back(block, release);
    heap_map.remove(number_of(block));
    release(block);
}

} // namespace costate::detail
