#include "rewind/heap_check.hpp"

#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "memory/heap_pointers.hpp"
#include "rewind/owner_layouts.hpp"

#include <algorithm>
#include <new>

namespace costate::detail {
namespace {

/// Whether the heap map sees a block come from `allocate`, and go through `release`.
template <class Allocate, class Release>
bool is_seen(Allocate allocate, Release release) {
    // Through a volatile, so that the compiler keeps the two calls.
    void* volatile block = allocate();
    const Address address = number_of(block);
    const bool was_live = heap_map.at(address).is(HeapBlock::live);
    release(block);
    return was_live && !heap_map.at(address).is(HeapBlock::live);
}

/// The quarantine must be holding back, or another thread could get a block as it is released.
void refuse_unless_heap_is_seen() {
    static constexpr std::align_val_t strict{64};
    if (is_seen([] { return operator new(1); }, [](void* block) { operator delete(block); }) &&
        is_seen([] { return operator new[](1); }, [](void* block) { operator delete[](block); }) &&
        is_seen([] { return operator new(1, strict); },
                [](void* block) { operator delete(block, strict); }))
        return;
    refuse("Rewind cannot see the program's heap allocations, so it could not refuse a snapshot "
           "that would corrupt the heap. Link the check into the executable: "
           "target_link_libraries(game PRIVATE costate::rewind_check). If the game has its own "
           "operator new and delete, call costate::note_new and costate::note_delete from every "
           "form of them instead. With clang's ThreadSanitizer, also link with -shared-libsan. On "
           "Windows a DLL keeps its own operator new, so link costate statically. A "
           "shipping build that has been tested with the check may use "
           "Rewind{scheduler, Rewind::unchecked}");
}

/// Tags the frames that are older than the check.
void tag_running_frames(const SchedulerData& scheduler) {
    scheduler.slots.for_each([](const MachineData& machine) {
        for_each_root(machine, [](Frame& root) {
            for_each_frame(&root, [](Frame& frame) { tag_block(TagKind::frame, &frame, 0); });
        });
    });
}

/// Whether a tag of its block says that the word at `place` owns nothing.
bool excuses(const Tag& tag, const std::byte* place) noexcept {
    const auto is_its_target = [place](const volatile void* address) {
        return number_of(address) == read_word(place);
    };
    switch (tag.kind) {
    case TagKind::frame:
        return std::ranges::any_of(borrowed_by(frame_of(tag)), is_its_target);
    case TagKind::borrowed:
        return is_its_target(tag.address);
    case TagKind::skipped:
        return tag.covers(place);
    default:
        return false;
    }
}

} // namespace

HeapCheck::HeapCheck(SchedulerData& scheduler) : scheduler_(scheduler) {
    refuse_unless_heap_is_seen();
    scheduler_.start_scrubbing();
    scheduler_.ownership.checked = true;
    tag_running_frames(scheduler_);
}

HeapCheck::~HeapCheck() {
    scheduler_.ownership.checked = false;
}

void HeapCheck::allow(const void* object, std::size_t size) {
    if (heap_map.arena_at(number_of(object)) != &scheduler_)
        return flag_pointee(number_of(object), HeapBlock::allowed);
    const std::byte* part = scheduler_.part_at(object).data();
    if (!part)
        return;
    const Tag* tag = Arena::tags_at(part, object);
    while (tag && (tag->kind != TagKind::skipped || tag->address != object || tag->size < size))
        tag = tag->next;
    if (!tag)
        scheduler_.add_tag(part, object, {nullptr, object, nullptr, size, TagKind::skipped});
}

std::optional<HeapClaim> HeapCheck::find_claim() {
    struct Exposed {
        const Arena& arena;
        ~Exposed() { arena.guard(); }
    };
    scheduler_.expose();
    const Exposed exposed{scheduler_};

    quarantine_.begin_search();
    pointers_.clear();
    blocks_.clear();
    scheduler_.for_each_part([this](std::span<const std::byte> part) { find_pointers(part); });
    // From here on, another thread that deletes one of the blocks does not free it.
    pins_.assign(blocks_);
    quarantine_.end_search();

    for (const Pointer& pointer : pointers_) {
        if (const std::optional<HeapClaim> claim = judge(pointer))
            return claim;
    }
    return std::nullopt;
}

void HeapCheck::find_pointers(std::span<const std::byte> part) {
    const HeapMap::Extent heap = heap_map.extent();
    const std::byte* const end = part.data() + part.size();
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 8
#endif
    for (const std::byte* place = part.data(); place != end; place += word_size) {
        const Address word = read_word(place);
        if (word - heap.begin <= heap.size && own_page_for(word) != word / page_size) [[unlikely]]
            note_pointer(part, place);
    }
}

void HeapCheck::note_pointer(std::span<const std::byte> part, const std::byte* place) {
    const Address word = read_word(place);
    const Arena* arena = heap_map.arena_at(word);
    if (arena == &scheduler_)
        own_page_for(word) = word / page_size;
    const Address block = arena ? 0 : block_near(word);
    if (!block)
        return;
    pointers_.push_back({part, place, block});
    if (blocks_.empty() || blocks_.back() != block)
        blocks_.push_back(block);
}

std::optional<HeapClaim> HeapCheck::judge(const Pointer& pointer) noexcept {
    const Address word = read_word(pointer.place);
    const HeapBlock block = heap_map.at(pointer.block);
    if (!block.is(HeapBlock::live) || block.is(HeapBlock::allowed))
        return std::nullopt;

    const Tag* holder = nullptr;
    for (const Tag* tag = Arena::tags_at(pointer.part.data(), pointer.place); tag;
         tag = tag->next) {
        if (excuses(*tag, pointer.place))
            return std::nullopt;
        if (tag->kind == TagKind::frame || tag->covers(pointer.place))
            holder = tag;
    }

    const std::size_t size = size_of_data(word, pointer.block);
    if (size == 0)
        return std::nullopt;
    const bool is_owner = has_owner_layout(pointer.part, pointer.place, size);
    // A block with no tag is the library's. It may have copies of a frame's pointers.
    const bool is_in_frame =
        holder && (holder->kind == TagKind::frame || holder->kind == TagKind::kept);
    if (is_owner || (is_in_frame ? block.is(HeapBlock::owned) : holder != nullptr))
        return HeapClaim{pointer.place, holder, size, is_owner};
    return std::nullopt;
}

} // namespace costate::detail
