#include <costate/detail/handle.hpp>

#include "memory/arena.hpp"
#include "memory/strays.hpp"

namespace costate::detail {

bool count_handle(const void* block, HandleKind kind, const void* address) noexcept {
    Arena* arena = Arena::of(block);
    if (arena && arena->tracks && arena->contains(address))
        return true;
    if (arena)
        ++arena->loose_handles[static_cast<std::size_t>(kind)];
    else
        note_stray(block, nullptr, address);
    return false;
}

void uncount_handle(const void* block, HandleKind kind, bool in_arena) noexcept {
    if (in_arena)
        return;
    if (Arena* arena = Arena::of(block))
        --arena->loose_handles[static_cast<std::size_t>(kind)];
    else
        note_stray(block, nullptr, nullptr);
}

} // namespace costate::detail
