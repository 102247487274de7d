#include <costate/detail/handle.hpp>

#include "base/inline.hpp"
#include "memory/blocks.hpp"
#include "memory/handles.hpp"
#include "memory/strays.hpp"

namespace costate::detail {
namespace {

/// Whether the handle's target may be created outside any scheduler, or destroyed by a different
/// one.
bool is_lent(ValueKind kind) noexcept {
    return kind == ValueKind::resumable || kind == ValueKind::lent_wait;
}

Arena* home_of_target(const void* block, ValueKind kind) noexcept {
    return is_lent(kind) ? home_of_block(block) : &Arena::of(block);
}

bool is_in_tracked_arena(const Arena* arena, const void* address) noexcept {
    return arena && arena->ownership.tracked && arena->contains(address);
}

void count_loose(Arena& home, ValueKind kind, int change) noexcept {
    const auto index = static_cast<std::size_t>(kind);
    if (is_lent(kind) && &home != current_arena)
        home.count_from_elsewhere(index, change);
    else
        home.ownership.loose_handles[index] += static_cast<std::size_t>(change);
}

COSTATE_RARE bool count_carefully(const void* block, ValueKind kind, void* address) noexcept {
    if (handle_observer)
        handle_observer->note_handle(block, kind, address);
    Arena* home = home_of_target(block, kind);
    if (is_in_tracked_arena(home, address))
        return true;
    if (home)
        count_loose(*home, kind, 1);
    if (!home || is_in_other_arena(address, home)) [[unlikely]]
        note_stray(address, {home ? StrayKind::handle : StrayKind::heap_handle, address});
    return false;
}

COSTATE_RARE void uncount_carefully(const void* block, ValueKind kind, const void* address,
                                    bool in_arena) noexcept {
    if (handle_observer)
        handle_observer->note_handle(block, kind, nullptr);
    if (in_arena)
        return;
    Arena* home = home_of_target(block, kind);
    if (home)
        count_loose(*home, kind, -1);
    if (!home || is_in_other_arena(address, home)) [[unlikely]]
        forget_stray(address);
}

} // namespace

constinit thread_local HandleObserver* handle_observer = nullptr;
COSTATE_SHARE_VARIABLE(handle_observer)

bool is_reserved_by_load(const void* address) noexcept {
    return handle_observer && handle_observer->is_reserved(address);
}

bool count_handle(const void* block, ValueKind kind, void* address) noexcept {
    if (is_lent(kind) || !is_only_counted(block)) [[unlikely]]
        return count_carefully(block, kind, address);
    ++Arena::of(block).ownership.loose_handles[static_cast<std::size_t>(kind)];
    return false;
}

void uncount_handle(const void* block, ValueKind kind, const void* address,
                    bool in_arena) noexcept {
    if (in_arena || is_lent(kind) || !is_only_counted(block)) [[unlikely]]
        return uncount_carefully(block, kind, address, in_arena);
    --Arena::of(block).ownership.loose_handles[static_cast<std::size_t>(kind)];
}

} // namespace costate::detail
