#pragma once

#include "base/core_variables.hpp"
#include "base/library_copy.hpp"
#include "memory/ownership.hpp"
#include "memory/page_pool.hpp"
#include "memory/poison.hpp"
#include "memory/tags.hpp"

#include <costate/detail/link.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// An allocator whose pages each hold blocks of one size class. An empty page goes back to a common
/// pool.
///
/// The arena object is stored in its own first page, so a copy of the pages in use is a copy of all
/// its state. A block is aligned to the largest power of two, up to 64, that its size is a multiple
/// of. The arena is destroyed when its last block is freed.
class Arena {
public:
    /// Makes a `T`, which derives from `Arena`, in a new arena. The caller `release`s it.
    template <class T>
    static T& open() {
        static_assert(std::is_trivially_destructible_v<T> && sizeof(T) < largest_class);
        Host& host = make_host();
        T& made = *::new (first_block(host, sizeof(T))) T;
        made.move_in(host, sizeof(T));
        return made;
    }

    /// `block` must be in an arena.
    static Arena& of(const void* block) noexcept { return *page_of(block).arena; }
    static std::size_t size_of(const void* block) noexcept { return page_of(block).block_size; }

    /// Allocates a block that only the arena's own thread may free.
    [[nodiscard]] void* allocate(std::size_t size) {
        void* block = take_block(size);
        ++users_;
        return block;
    }

    static void deallocate(void* block) noexcept {
        Arena& arena = of(block);
        arena.give_back(block);
        arena.release();
    }

    /// Allocates a block that another scheduler may take over, and so may free from its own thread.
    [[nodiscard]] void* lend(std::size_t size) {
        void* block = take_block(size);
        ++lent_;
        return block;
    }

    static void take_back(void* block) noexcept;

    /// Any thread may call these two. They change a count in `ownership` at the next `collect`.
    void note_loose_frame_dropped() noexcept;
    void count_from_elsewhere(std::size_t handle_kind, int change) noexcept;

    /// Frees the lent blocks that were given back while its scheduler was not the one running.
    void collect() noexcept;

    void retain() noexcept { ++users_; }
    void release() noexcept {
        if (--users_ == 0) [[unlikely]]
            close();
    }

    [[nodiscard]] bool contains(const void* address) const noexcept {
        return pages().contains(address);
    }

    /// The bytes of its pages that have been handed out, including blocks that are free again.
    [[nodiscard]] std::size_t used() const noexcept { return used_; }
    [[nodiscard]] std::size_t peak() const noexcept;

    /// Calls `visit(bytes)` for the used part of each page. Joined together, those parts are the
    /// image that `restore` takes.
    template <class Visit>
    void for_each_part(Visit visit) const {
        for (std::size_t number = 0; number < pages().size();) {
            const Page& page = page_of(pages()[number]);
            const std::size_t count = page.count();
            visit(std::span<const std::byte>{pages()[number], page.used});
            number = pages().find(number + count, true);
        }
    }

    /// The part that `place` lies in, or an empty one. This visits every page.
    [[nodiscard]] std::span<const std::byte> part_at(const void* place) const noexcept;

    /// The block that `place` lies in, which may be free. Null if there is none.
    [[nodiscard]] void* block_at(const void* place) const noexcept;

    /// Returns the arena to what it was when `image` was made.
    void restore(std::span<const std::byte> image) noexcept;

    /// Under ASan, `expose` makes the free blocks readable, and `guard` poisons them again.
    void expose() const noexcept;
    void guard() const noexcept;

    /// Zeroes the blocks that are not in use, now and from now on, so that no stale pointer
    /// misleads the heap check.
    void start_scrubbing() noexcept;

    /// Tags the block that `place` lies in, until it is freed. `part` is any address in the first
    /// page of that block. The arena must be scrubbing.
    void add_tag(const void* part, const void* place, const Tag& tag);
    /// The newest tag of that block, if it has any.
    static const Tag* tags_at(const void* part, const void* place) noexcept;

    /// Calls `hook` before each allocation from now on. Tests throw from it.
    void before_each_allocation(void (*hook)()) noexcept;

    Ownership ownership;
    /// The copy of the library that made it.
    const void* library = &this_library;

private:
    /// The part of the arena's data that is on the heap, and so is not rewound.
    struct Host;

    /// The header of a page, or of the run of pages that one large block has.
    struct alignas(64) Page {
        [[nodiscard]] std::size_t count() const noexcept { return (used - 1) / page_size + 1; }

        [[nodiscard]] bool has_unused_block() const noexcept {
            return used + block_size <= page_size;
        }

        /// Which of its blocks `place` lies in.
        [[nodiscard]] std::size_t index_of(const void* place) const noexcept {
            return (number_of(place) - number_of(this + 1)) / block_size;
        }

        Arena* arena = nullptr;
        /// Each free block starts with the address of the next.
        void* free = nullptr;
        /// In the list of the pages of this size class, while it may have room.
        Links<Page> links{};
        std::size_t block_size = 0;
        /// The bytes up to the first block that has never been handed out.
        std::size_t used = 0;
        std::uint32_t number = 0;
        std::uint16_t live_blocks = 0;
        std::uint8_t size_class = 0;
        /// Null unless one of its blocks has a tag.
        PageTags* tags = nullptr;
    };

    struct SizeClass {
        /// Where a block was last freed or found, so the next one is likely in the cache.
        Page* recent;
        Page* listed;
    };

    // Small sizes go up in steps of a word. The others are the largest that fit n times in a page.
    static constexpr std::size_t word = 8;
    static constexpr std::size_t largest_small = 1024;
    static constexpr std::size_t page_room = page_size - sizeof(Page);
    static constexpr std::size_t largest_class = page_room / 2 / 64 * 64;
    static constexpr std::size_t classes = largest_small / word + page_room / largest_small + 1;

    static Page& page_of(const void* block) noexcept {
        auto* bytes = static_cast<std::byte*>(const_cast<void*>(block));
        return *reinterpret_cast<Page*>(bytes - number_of(block) % page_size);
    }

    void* take_block(std::size_t size) {
        Page* page = size <= largest_small ? classes_[(size + word - 1) / word].recent : nullptr;
        if (page && page->free) [[likely]]
            return pop_free(*page, size);
        return page && !careful_ && page->has_unused_block() ? carve(*page, size)
                                                             : find_block(size);
    }

    void* carve(Page& page, std::size_t size) noexcept {
        void* block = reinterpret_cast<std::byte*>(&page) + page.used;
        unpoison(block, size);
        page.used += page.block_size;
        used_ += page.block_size;
        ++page.live_blocks;
        return block;
    }

    static void* pop_free(Page& page, std::size_t size) noexcept {
        void* block = page.free;
        unpoison(block, size < word ? word : size);
        page.free = std::exchange(*static_cast<void**>(block), nullptr);
        ++page.live_blocks;
        return block;
    }

    void give_back(void* block) noexcept {
        Page& page = page_of(block);
        unpoison(block, word);
        *static_cast<void**>(block) = std::exchange(page.free, block);
        poison(block, page.block_size);
        classes_[page.size_class].recent = &page;
        if (--page.live_blocks == 0 || !page.links.place || careful_) [[unlikely]]
            after_give_back(page);
    }

    static Host& make_host();
    static void* first_block(Host& host, std::size_t size) noexcept;
    void move_in(Host& host, std::size_t size) noexcept;
    [[nodiscard]] const PagePool& pages() const noexcept;
    void* find_block(std::size_t size);
    Page* page_with_room(std::size_t size_class) noexcept;
    Page& open_page(std::size_t size_class, std::size_t block_size);
    void after_give_back(Page& page) noexcept;
    void give_back_tagged(Page& page) noexcept;
    void tidy_after_give_back(Page& page) noexcept;
    void map_chunks(std::size_t first) noexcept;
    void return_from_elsewhere(void* block) noexcept;
    void close() noexcept;

    Host* host_ = nullptr;
    /// A reference count: one for each block from `allocate`, and one for each other user.
    std::size_t users_ = 1;
    std::size_t lent_ = 0;
    std::size_t used_ = 0;
    /// True if it zeroes free blocks or has an allocation hook, either of which rules out a fast
    /// path.
    bool careful_ = false;
    /// Entry 0 matches no small size, and is used for large blocks.
    std::array<SizeClass, classes> classes_{};
};

/// The arena of the scheduler that is running on this thread, if any.
COSTATE_THREAD_VARIABLE(Arena*, current_arena);

inline void Arena::take_back(void* block) noexcept {
    Arena& arena = of(block);
    if (&arena != current_arena) [[unlikely]]
        return arena.return_from_elsewhere(block);
    arena.give_back(block);
    --arena.lent_;
}

class ArenaScope {
public:
    explicit ArenaScope(Arena* arena) noexcept : outer_(std::exchange(current_arena, arena)) {}
    ArenaScope(const ArenaScope&) = delete;
    ArenaScope& operator=(const ArenaScope&) = delete;
    ~ArenaScope() { current_arena = outer_; }

private:
    Arena* outer_;
};

/// Creates a `T` that needs no destructor, so `Arena::deallocate` is enough to free it.
template <class T>
    requires std::is_trivially_destructible_v<T>
T& make_in(Arena& arena) {
    return *::new (arena.allocate(sizeof(T))) T{};
}

/// A base class for objects that have a destructor, and are always allocated in the arena of the
/// running scheduler.
struct InArena {
    static void* operator new(std::size_t size) { return current_arena->allocate(size); }
    static void operator delete(void* block) noexcept { Arena::deallocate(block); }
};

} // namespace costate::detail
