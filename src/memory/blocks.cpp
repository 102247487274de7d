#include "memory/blocks.hpp"

#include "base/errors.hpp"
#include "base/inline.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

namespace costate::detail {
namespace {

/// Stored just before a block. Both are inside a larger allocation, which leaves room for
/// alignment.
struct BlockHeader {
    std::size_t size;
    /// The block's offset from the start of the larger allocation.
    std::uint32_t offset;
    bool on_heap;
    const void* library;
};

const BlockHeader& header_of(const void* block) noexcept {
    return static_cast<const BlockHeader*>(block)[-1];
}

void* outer_block(const void* block) noexcept {
    return static_cast<std::byte*>(const_cast<void*>(block)) - header_of(block).offset;
}

COSTATE_RARE void* allocate_heap_frame(std::size_t size) {
    // A `Saves` reads the frame's bytes, and stale ones would mislead it.
    return std::memset(allocate(size, std::min<std::size_t>(size & (0 - size), 64)), 0, size);
}

} // namespace

constinit thread_local FrameBeingDestroyed frame_being_destroyed;

void* allocate(std::size_t size, std::size_t alignment) {
    if (size > std::numeric_limits<std::size_t>::max() / 2)
        raise_out_of_memory();
    alignment = std::max(alignment, alignof(BlockHeader));
    const std::size_t whole = sizeof(BlockHeader) + alignment - alignof(BlockHeader) + size;
    Arena* arena = current_arena;
    auto* outer = static_cast<std::byte*>(arena ? arena->lend(whole) : ::operator new(whole));

    std::byte* block = outer + sizeof(BlockHeader);
    block += (0 - number_of(block)) & (alignment - 1);
    ::new (block - sizeof(BlockHeader))
        BlockHeader{size, static_cast<std::uint32_t>(block - outer), !arena, &this_library};
    return block;
}

void deallocate(void* block) noexcept {
    if (header_of(block).on_heap)
        ::operator delete(outer_block(block));
    else
        Arena::take_back(outer_block(block));
}

Arena* home_of_block(const void* block) noexcept {
    return header_of(block).on_heap ? nullptr : &Arena::of(outer_block(block));
}

const void* library_of_block(const void* block) noexcept {
    return header_of(block).library;
}

std::size_t size_of_block(const void* block) noexcept {
    return header_of(block).size;
}

void* allocate_frame(std::size_t size) {
    if (Arena* arena = current_arena) [[likely]]
        return arena->lend(size);
    return allocate_heap_frame(size);
}

void deallocate_frame(void* block) noexcept {
    const FrameBeingDestroyed known = frame_being_destroyed;
    if (known.block == block ? known.on_heap : !current_arena) [[unlikely]]
        return deallocate(block);
    Arena::take_back(block);
}

} // namespace costate::detail
