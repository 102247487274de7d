#include "memory/arena.hpp"

#include "base/errors.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

namespace costate::detail {

constinit thread_local Arena* current_arena = nullptr;

namespace {

constexpr std::size_t smallest_chunk = std::size_t{32} * 1024;
constexpr std::align_val_t heap_alignment{block_alignment};

Arena::Chunk new_chunk(std::size_t capacity) {
    auto* bytes = static_cast<std::byte*>(::operator new(capacity, heap_alignment));
    poison(bytes, capacity);
    return {bytes, capacity};
}

void set_used(std::byte* chunk, std::size_t used) noexcept {
    unpoison(chunk, sizeof used);
    std::memcpy(chunk, &used, sizeof used);
}

} // namespace

std::vector<Arena::Chunk>* Arena::first_chunk(std::size_t owner_size) {
    auto chunks = std::make_unique<std::vector<Chunk>>();
    chunks->reserve(1);
    chunks->push_back(new_chunk(smallest_chunk));
    const std::size_t used = block_alignment + size_of_class(class_of(owner_size));
    unpoison(chunks->front().bytes, used);
    std::memset(chunks->front().bytes, 0, used);
    set_used(chunks->front().bytes, used);
    return chunks.release();
}

void Arena::settle_in(std::vector<Chunk>* chunks) noexcept {
    chunks_ = chunks;
    for (Pool& pool : pools_)
        pool.arena = this;
}

void* Arena::carve(std::size_t index, std::size_t size) {
    if (index >= classes)
        raise_out_of_memory();
    // States of one machine differ a little in size, and a crowd moves from one to the next.
    for (std::size_t larger = index + 1; larger < std::min(index + 4, small_classes); ++larger) {
        if (pools_[larger].free)
            return take(pools_[larger], size);
    }

    const std::size_t whole = word + size_of_class(index);
    find_room(whole);

    std::byte* chunk = (*chunks_)[current_].bytes;
    std::byte* start = chunk + used(chunk);
    set_used(chunk, used(chunk) + whole);
    unpoison(start, word + size);
    void* block = start + word;
    static_cast<Pool**>(block)[-1] = &pools_[index];
    if (scrubs) {
        scrub(block);
        poison(start + word + size, whole - word - size);
    }
    ++users_;
    return block;
}

void Arena::find_room(std::size_t size) {
    std::vector<Chunk>& chunks = *chunks_;
    if (used(chunks[current_].bytes) + size <= chunks[current_].capacity)
        return;

    std::size_t next = current_ + 1;
    while (next < chunks.size() && word + size > chunks[next].capacity)
        ++next;
    if (next == chunks.size()) {
        // The arena's own memory is not a state's, whatever state it grows in.
        const ArenaScope outside{nullptr};
        // Growing by an eighth keeps both the unused tail and the number of chunks small.
        chunks.reserve(std::bit_ceil(next + 1));
        chunks.push_back(new_chunk(std::max({smallest_chunk, used() / 8, word + size})));
    }
    while (current_ < next)
        set_used(chunks[++current_].bytes, word);
}

void Arena::scrub(void* block) noexcept {
    unpoison(block, size_of(block));
    std::memset(block, 0, size_of(block));
}

void* Arena::allocate_on_heap(std::size_t size) {
    auto* start = static_cast<std::byte*>(::operator new(block_alignment + size, heap_alignment));
    std::memcpy(start, &size, sizeof size);
    void* block = start + block_alignment;
    static_cast<Pool**>(block)[-1] = nullptr;
    return block;
}

void Arena::deallocate_on_heap(void* block) noexcept {
    ::operator delete(static_cast<std::byte*>(block) - block_alignment, heap_alignment);
}

std::size_t Arena::size_of(const void* block) noexcept {
    if (const Pool* pool = pool_of(block))
        return pool->arena->size_of(*pool);
    std::size_t size = 0;
    std::memcpy(&size, static_cast<const std::byte*>(block) - block_alignment, sizeof size);
    return size;
}

void Arena::close() noexcept {
    const std::unique_ptr<std::vector<Chunk>> chunks{chunks_};
    for (const Chunk& chunk : *chunks) {
        unpoison(chunk.bytes, chunk.capacity);
        ::operator delete(chunk.bytes, heap_alignment);
    }
}

bool Arena::contains(const void* address) const noexcept {
    return std::any_of(chunks_->rbegin(), chunks_->rend(), [address](const Chunk& chunk) {
        const std::less<const void*> before;
        return !before(address, chunk.bytes) && before(address, chunk.bytes + chunk.capacity);
    });
}

std::size_t Arena::used(const std::byte* chunk) noexcept {
    std::size_t used = 0;
    std::memcpy(&used, chunk, sizeof used);
    return used;
}

std::size_t Arena::used() const noexcept {
    std::size_t total = 0;
    for (const Chunk& chunk : chunks_in_use())
        total += used(chunk.bytes);
    return total;
}

void Arena::expose() const noexcept {
    for (const Chunk& chunk : chunks())
        unpoison(chunk.bytes, chunk.capacity);
}

void Arena::guard() const noexcept {
#ifdef COSTATE_ASAN
    for (std::size_t i = 0; i < chunks().size(); ++i) {
        const Chunk& chunk = chunks()[i];
        const std::size_t in_use = i <= current_ ? used(chunk.bytes) : 0;
        poison(chunk.bytes + in_use, chunk.capacity - in_use);
    }
    for (const Pool& pool : pools_) {
        for (void* block = pool.free; block;)
            poison(std::exchange(block, *static_cast<void**>(block)), size_of(pool));
    }
#endif
}

void* allocate(std::size_t size) {
    Arena* arena = current_arena;
    return arena ? arena->allocate(size) : Arena::allocate_on_heap(size);
}

void deallocate(void* block) noexcept {
    Arena::deallocate(block);
}

// An over-aligned object stands inside a larger block, just after that block's address.
void* allocate(std::size_t size, std::size_t alignment) {
    if (alignment <= block_alignment)
        return allocate(size);
    auto* block = static_cast<std::byte*>(allocate(size + alignment));
    void* object = block + alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    static_cast<void**>(object)[-1] = block;
    return object;
}

void deallocate(void* block, std::size_t alignment) noexcept {
    Arena::deallocate(alignment <= block_alignment ? block : static_cast<void**>(block)[-1]);
}

} // namespace costate::detail
