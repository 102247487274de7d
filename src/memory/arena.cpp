#include "memory/arena.hpp"

#include "base/errors.hpp"
#include "memory/heap_map.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <memory>
#include <mutex>

namespace costate::detail {
namespace {

/// Zeroes a free block, but for its link to the next, which it returns.
void* scrub(void* block, std::size_t size) noexcept {
    unpoison(block, size);
    void* next = *static_cast<void**>(block);
    std::memset(static_cast<char*>(block) + sizeof next, 0, size - sizeof next);
    poison(block, size);
    return next;
}

} // namespace

constinit thread_local Arena* current_arena = nullptr;
COSTATE_SHARE_VARIABLE(current_arena)

struct Arena::Host {
    PagePool pages;
    std::size_t peak = 0;
    bool scrubs = false;
    void (*before_allocation)() = nullptr;

    // Any thread may use these.
    std::mutex mutex;
    /// Lent blocks that were freed elsewhere, linked in the same way as free blocks.
    void* returned = nullptr;
    /// Changes that the next `collect` adds to `ownership`.
    Ownership changes;
    std::atomic<bool> has_changes = false;
    /// Once the arena has closed, how many blocks are still lent.
    std::size_t awaited = 0;
};

Arena::Host& Arena::make_host() {
    auto host = std::make_unique<Host>();
    host->pages.take(1);
    // Stale copies of its address are common, and no copy is an owner.
    heap_map.add_flag(number_of(host.get()), HeapBlock::allowed);
    return *host.release();
}

void* Arena::first_block(Host& host, std::size_t size) noexcept {
    unpoison(host.pages[0], sizeof(Page) + size);
    std::memset(host.pages[0], 0, sizeof(Page) + size);
    return host.pages[0] + sizeof(Page);
}

void Arena::move_in(Host& host, std::size_t size) noexcept {
    host_ = &host;
    used_ = sizeof(Page) + size;
    ::new (host.pages[0]) Page{.arena = this, .block_size = size, .used = used_, .live_blocks = 1};
    map_chunks(0);
}

void Arena::map_chunks(std::size_t first) noexcept {
    for (const std::span<const std::byte> chunk : pages().chunks().subspan(first))
        heap_map.set_arena(chunk, this);
}

const PagePool& Arena::pages() const noexcept {
    return host_->pages;
}

void* Arena::find_block(std::size_t size) {
    if (host_->before_allocation)
        host_->before_allocation();
    if (size > std::numeric_limits<std::size_t>::max() / 2)
        raise_out_of_memory();

    std::size_t block_size = std::max(word, (size + word - 1) / word * word);
    std::size_t size_class = block_size / word;
    if (size > largest_class) {
        size_class = 0;
    } else if (size > largest_small) {
        const std::size_t per_page = page_room / ((size + 63) / 64 * 64);
        block_size = page_room / per_page / 64 * 64;
        size_class = largest_small / word + per_page;
    }

    Page* page = page_with_room(size_class);
    if (!page && size <= largest_small) {
        // Try slightly larger size classes too. The states of one machine differ a little in size,
        // and a crowd that moves from one state to the next can then reuse the same pages.
        const std::size_t alignment = std::min<std::size_t>(block_size & (0 - block_size), 64);
        const std::size_t most = std::min(largest_small, block_size + block_size / 4);
        for (std::size_t larger = block_size + alignment; !page && larger <= most;
             larger += alignment) {
            page = page_with_room(larger / word);
            page = page && page->free ? page : nullptr;
        }
    }
    if (!page)
        page = &open_page(size_class, block_size);
    if (page->free)
        return pop_free(*page, size);

    if (host_->scrubs) {
        void* block = reinterpret_cast<std::byte*>(page) + page->used;
        unpoison(block, block_size);
        std::memset(block, 0, block_size);
        poison(block, block_size);
    }
    return carve(*page, size);
}

Arena::Page* Arena::page_with_room(std::size_t size_class) noexcept {
    while (Page* page = classes_[size_class].listed) {
        if (page->free || page->has_unused_block()) {
            classes_[size_class].recent = host_->before_allocation ? nullptr : page;
            return page;
        }
        leave_any_list(*page);
    }
    return nullptr;
}

Arena::Page& Arena::open_page(std::size_t size_class, std::size_t block_size) {
    // The arena's own heap memory must not be attributed to the state that happens to be running.
    const ArenaScope outside{nullptr};
    const std::size_t count = (sizeof(Page) + block_size - 1) / page_size + 1;
    const std::size_t chunks = pages().chunks().size();
    const std::size_t number = host_->pages.take(count);
    map_chunks(chunks);
    unpoison(host_->pages[number], sizeof(Page));
    std::memset(host_->pages[number], 0, sizeof(Page));
    Page& page =
        *::new (host_->pages[number]) Page{.arena = this,
                                           .block_size = block_size,
                                           .used = sizeof(Page),
                                           .number = static_cast<std::uint32_t>(number),
                                           .size_class = static_cast<std::uint8_t>(size_class)};
    used_ += page.used;
    if (size_class != 0)
        push_front(classes_[size_class].listed, page);
    return page;
}

void Arena::after_give_back(Page& page) noexcept {
    if (page.tags)
        give_back_tagged(page);
    else
        tidy_after_give_back(page);
}

void Arena::tidy_after_give_back(Page& page) noexcept {
    SizeClass& size_class = classes_[page.size_class];
    if (host_->scrubs)
        scrub(page.free, page.block_size);
    if (!page.links.place)
        push_front(size_class.listed, page);
    if (host_->before_allocation)
        size_class.recent = nullptr;
    // Keep the last page of a class, or allocating and freeing a single block would open and close
    // a page each time.
    if (page.live_blocks > 0 ||
        (page.size_class != 0 && size_class.listed == &page && !page.links.next))
        return;

    leave_any_list(page);
    size_class.recent = nullptr;
    host_->peak = peak();
    used_ -= page.used;
    host_->pages.set_taken(page.number, page.count(), false);
}

void Arena::return_from_elsewhere(void* block) noexcept {
    Host* host = host_;
    {
        const std::scoped_lock lock{host->mutex};
        poison(block, size_of(block));
        unpoison(block, word);
        *static_cast<void**>(block) = std::exchange(host->returned, block);
        host->has_changes = true;
        if (host->awaited == 0)
            return;
        if (--host->awaited > 0)
            return;
    }
    delete host;
}

void Arena::note_loose_frame_dropped() noexcept {
    const std::scoped_lock lock{host_->mutex};
    --host_->changes.loose_frames;
    host_->has_changes = true;
}

void Arena::count_from_elsewhere(std::size_t handle_kind, int change) noexcept {
    const std::scoped_lock lock{host_->mutex};
    host_->changes.loose_handles[handle_kind] += static_cast<std::size_t>(change);
    host_->has_changes = true;
}

void Arena::collect() noexcept {
    if (!host_->has_changes.load(std::memory_order_relaxed))
        return;
    const std::scoped_lock lock{host_->mutex};
    host_->has_changes = false;
    const Ownership changes = std::exchange(host_->changes, {});
    ownership.loose_frames += changes.loose_frames;
    for (std::size_t kind = 0; kind < changes.loose_handles.size(); ++kind)
        ownership.loose_handles[kind] += changes.loose_handles[kind];
    for (void* block = std::exchange(host_->returned, nullptr); block; --lent_) {
        for (const Frame*& named : ownership.named_loose_frames) {
            if (number_of(named) - number_of(block) < size_of(block))
                named = nullptr;
        }
        give_back(std::exchange(block, *static_cast<void**>(block)));
    }
}

void Arena::close() noexcept {
    Host* host = host_;
    {
        const std::scoped_lock lock{host->mutex};
        host->awaited = lent_;
        for (void* block = host->returned; block; block = *static_cast<void**>(block))
            --host->awaited;
        if (host->awaited > 0)
            return;
    }
    // A `new` looks at the current arena, which may be this one, and a `delete` may call `new`.
    const ArenaScope outside{nullptr};
    delete host;
}

std::size_t Arena::peak() const noexcept {
    return std::max(host_->peak, used_);
}

std::span<const std::byte> Arena::part_at(const void* place) const noexcept {
    std::span<const std::byte> found;
    for_each_part([&](std::span<const std::byte> part) {
        if (number_of(place) - number_of(part.data()) < part.size())
            found = part;
    });
    return found;
}

void* Arena::block_at(const void* place) const noexcept {
    std::size_t number = pages().number_of_page_at(place);
    if (number == pages().size() || !pages().is_taken(number))
        return nullptr;
    // Only the first page of a large block has a header.
    while (page_of(pages()[number]).arena != this || page_of(pages()[number]).number != number)
        --number;
    Page& page = page_of(pages()[number]);
    const std::size_t offset = number_of(place) - number_of(&page);
    if (offset < sizeof page || offset >= page.used)
        return nullptr;
    return reinterpret_cast<std::byte*>(&page + 1) + page.index_of(place) * page.block_size;
}

void Arena::restore(std::span<const std::byte> image) noexcept {
    Host& host = *host_;
    host.peak = peak();
    host.pages.set_taken(0, host.pages.size(), false);
    while (!image.empty()) {
        Page page;
        std::memcpy(static_cast<void*>(&page), image.data(), sizeof page);
        host.pages.set_taken(page.number, page.count(), true);
        unpoison(host.pages[page.number], page.used);
        std::memcpy(host.pages[page.number], image.data(), page.used);
        image = image.subspan(page.used);
    }
    guard();
}

void Arena::expose() const noexcept {
#ifdef COSTATE_ASAN
    for_each_part([](std::span<const std::byte> part) { unpoison(part.data(), part.size()); });
#endif
}

void Arena::guard() const noexcept {
#ifdef COSTATE_ASAN
    for_each_part([](std::span<const std::byte> part) {
        const Page& page = page_of(part.data());
        for (void* block = page.free; block;)
            poison(std::exchange(block, *static_cast<void**>(block)), page.block_size);
    });
#endif
}

void Arena::start_scrubbing() noexcept {
    careful_ = host_->scrubs = true;
    for_each_part([](std::span<const std::byte> part) {
        const Page& page = page_of(part.data());
        for (void* block = page.free; block;)
            block = scrub(block, page.block_size);
    });
}

void Arena::before_each_allocation(void (*hook)()) noexcept {
    careful_ = true;
    host_->before_allocation = hook;
    for (SizeClass& size_class : classes_)
        size_class.recent = nullptr;
}

} // namespace costate::detail
