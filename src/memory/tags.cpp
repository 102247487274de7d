#include "memory/tags.hpp"

#include "base/errors.hpp"
#include "memory/arena.hpp"
#include "memory/heap_pointers.hpp"

#include <algorithm>

namespace costate::detail {

void Arena::add_tag(const void* part, const void* place, const Tag& tag) {
    Page& page = page_of(part);
    auto* added = ::new (take_block(sizeof(Tag))) Tag{tag};
    if (!page.tags) {
        // Scrubbing has zeroed it.
        const std::size_t blocks = std::max<std::size_t>(page_room / page.block_size, 1);
        const std::size_t size = sizeof(PageTags) + (blocks * sizeof(void*));
        undo_on_failure([&] { page.tags = ::new (take_block(size)) PageTags{0}; },
                        [&] { give_back(added); });
    }
    added->next = std::exchange(page.tags->of_block(page.index_of(place)), added);
    page.tags->tagged_blocks += added->next ? 0 : 1;
}

const Tag* Arena::tags_at(const void* part, const void* place) noexcept {
    const Page& page = page_of(part);
    return page.tags && place >= &page + 1 ? page.tags->of_block(page.index_of(place)) : nullptr;
}

void Arena::give_back_tagged(Page& page) noexcept {
    Tag* tag = std::exchange(page.tags->of_block(page.index_of(page.free)), nullptr);
    PageTags* unused =
        tag && --page.tags->tagged_blocks == 0 ? std::exchange(page.tags, nullptr) : nullptr;
    // The tags may be in the same page, so they go once that is in order.
    tidy_after_give_back(page);
    while (tag)
        give_back(std::exchange(tag, tag->next));
    if (unused)
        give_back(unused);
}

void tag_block(TagKind kind, const volatile void* bytes, std::size_t size, TypeId type,
               std::initializer_list<const volatile void*> borrowed) noexcept {
    Arena* arena = heap_map.arena_at(number_of(bytes));
    if (!arena || !arena->ownership.checked) [[likely]]
        return;
    const auto* place = const_cast<const void*>(bytes);
    // Only strict alignment can push an object out of the first page of its block.
    const void* part = number_of(place) % (page_size / 4) ? place : arena->part_at(place).data();
    const auto add = [&] {
        arena->add_tag(part, place, {nullptr, bytes, type, size, kind});
        for (const volatile void* address : borrowed) {
            if (!heap_map.arena_at(number_of(address)) && block_near(number_of(address)))
                arena->add_tag(part, place, {nullptr, address, nullptr, 0, TagKind::borrowed});
        }
    };
    attempt(add, [&] { arena->ownership.lacks_tags = true; });
}

void note_owner(const void* object, std::size_t size) noexcept {
    if (!current_arena || !current_arena->ownership.checked) [[likely]]
        return;
    for (std::size_t at = 0; at + word_size <= size; at += word_size)
        flag_pointee(read_word(static_cast<const std::byte*>(object) + at), HeapBlock::owned);
}

} // namespace costate::detail
