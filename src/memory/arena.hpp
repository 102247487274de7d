#pragma once

#include <costate/detail/handle.hpp>
#include <costate/detail/memory.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#if defined(__SANITIZE_ADDRESS__)
#define COSTATE_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define COSTATE_ASAN
#endif
#endif

#ifdef COSTATE_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace costate::detail {

struct Frame;

inline void poison([[maybe_unused]] const void* bytes, [[maybe_unused]] std::size_t size) noexcept {
#ifdef COSTATE_ASAN
    ASAN_POISON_MEMORY_REGION(bytes, size);
#endif
}

inline void unpoison([[maybe_unused]] const void* bytes,
                     [[maybe_unused]] std::size_t size) noexcept {
#ifdef COSTATE_ASAN
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
#endif
}

/// Free lists by size class, over chunks that never move.
///
/// The arena stands at the start of its own first chunk, so a copy of the chunks is a copy of all
/// its state. Each block follows a word that names its size class, and through that its arena; the
/// word is null for a block on the heap. The arena ends with its last block.
class Arena {
public:
    struct Chunk {
        std::byte* bytes;
        std::size_t capacity;
    };

    /// Makes a `T`, which derives from `Arena`, in a new arena. The caller `release`s it.
    template <class T>
    static T& open() {
        static_assert(std::is_trivially_destructible_v<T>);
        std::vector<Chunk>* chunks = first_chunk(sizeof(T));
        T& made = *::new (chunks->front().bytes + block_alignment) T;
        made.settle_in(chunks);
        return made;
    }

    /// Null for a block on the heap.
    static Arena* of(const void* block) noexcept {
        const Pool* pool = pool_of(block);
        return pool ? pool->arena : nullptr;
    }

    static std::size_t size_of(const void* block) noexcept;

    [[nodiscard]] void* allocate(std::size_t size) {
        const std::size_t index = class_of(size);
        if (index >= classes || !pools_[index].free) [[unlikely]]
            return carve(index, size);
        return take(pools_[index], size);
    }

    static void deallocate(void* block) noexcept {
        Pool* pool = pool_of(block);
        if (!pool) [[unlikely]]
            return deallocate_on_heap(block);
        if (pool->arena->scrubs) [[unlikely]]
            scrub(block);
        unpoison(block, word);
        *static_cast<void**>(block) = std::exchange(pool->free, block);
        poison(block, pool->arena->size_of(*pool));
        pool->arena->release();
    }

    [[nodiscard]] static void* allocate_on_heap(std::size_t size);

    void retain() noexcept { ++users_; }
    void release() noexcept {
        if (--users_ == 0) [[unlikely]]
            close();
    }

    [[nodiscard]] bool contains(const void* address) const noexcept;

    /// Every chunk that it has ever had. After a restore, the last few may be out of use.
    [[nodiscard]] std::span<const Chunk> chunks() const noexcept { return *chunks_; }
    [[nodiscard]] std::span<const Chunk> chunks_in_use() const noexcept {
        return chunks().first(current_ + 1);
    }

    /// How much of a chunk, or of a copy of one, is in use: the number in its first word.
    static std::size_t used(const std::byte* chunk) noexcept;
    [[nodiscard]] std::size_t used() const noexcept;

    /// Under ASan, opens all of the arena for copying, and closes its free parts again.
    void expose() const noexcept;
    void guard() const noexcept;

    /// Zeroes blocks that are not in use, so that no stale pointer misleads `rewind_check`.
    bool scrubs = false;
    /// A `Rewind` needs to know where handles and the owners of frames are.
    bool tracks = false;
    /// Frames from this arena that nothing in it is known to own.
    std::size_t loose_frames = 0;
    /// Some of them, for an error to name.
    std::array<const Frame*, 4> named_loose_frames{};
    /// Handles to this arena that are not known to stand in it, by `HandleKind`.
    std::array<std::size_t, 6> loose_handles{};

private:
    struct Pool {
        void* free;
        Arena* arena;
    };

    // A block and its leading word fill a multiple of the alignment. Sizes go up in steps of that
    // to `small`, and from there in four steps for each doubling.
    static constexpr std::size_t word = 8;
    static constexpr std::size_t small = 1024;
    static constexpr std::size_t small_classes = small / block_alignment + 1;
    static constexpr std::size_t classes = small_classes + std::size_t{4} * (sizeof(void*) * 3 - 3);

    static constexpr std::size_t class_of(std::size_t size) noexcept {
        if (size <= small + word)
            return (size + word - 1) / block_alignment;
        const std::size_t top = size - word - 1;
        const auto doublings = static_cast<std::size_t>(std::bit_width(top / small)) - 1;
        return small_classes + 4 * doublings + (top >> doublings) / (small / 4) % 4;
    }

    static constexpr std::size_t size_of_class(std::size_t index) noexcept {
        if (index < small_classes)
            return index * block_alignment + word;
        const std::size_t step = index - small_classes;
        return ((small / 4 * (5 + step % 4)) << (step / 4)) + word;
    }

    [[nodiscard]] std::size_t size_of(const Pool& pool) const noexcept {
        return size_of_class(static_cast<std::size_t>(&pool - pools_.data()));
    }

    void* take(Pool& pool, std::size_t size) noexcept {
        void* block = pool.free;
        unpoison(block, size < word ? word : size);
        pool.free = std::exchange(*static_cast<void**>(block), nullptr);
        ++users_;
        return block;
    }

    static Pool* pool_of(const void* block) noexcept {
        return static_cast<Pool* const*>(block)[-1];
    }

    static std::vector<Chunk>* first_chunk(std::size_t owner_size);
    void settle_in(std::vector<Chunk>* chunks) noexcept;
    void* carve(std::size_t index, std::size_t size);
    void find_room(std::size_t size);
    static void scrub(void* block) noexcept;
    static void deallocate_on_heap(void* block) noexcept;
    void close() noexcept;

    std::size_t users_ = 1;
    /// On the heap, so that a restore forgets no chunk.
    std::vector<Chunk>* chunks_ = nullptr;
    std::size_t current_ = 0;
    std::array<Pool, classes> pools_{};
};

/// The arena that `allocate` draws from on this thread, if any.
extern constinit thread_local Arena* current_arena;

class ArenaScope {
public:
    explicit ArenaScope(Arena* arena) noexcept : outer_(std::exchange(current_arena, arena)) {}
    ArenaScope(const ArenaScope&) = delete;
    ArenaScope& operator=(const ArenaScope&) = delete;
    ~ArenaScope() { current_arena = outer_; }

private:
    Arena* outer_;
};

/// Makes a `T` that `deallocate` alone can end.
template <class T>
    requires std::is_trivially_destructible_v<T>
T& make_in(Arena& arena) {
    return *::new (arena.allocate(sizeof(T))) T{};
}

} // namespace costate::detail
