#include <costate/detail/handle.hpp>

#include "memory/blocks.hpp"
#include "memory/strays.hpp"

namespace costate::detail {
namespace {

/// Only a `Resumable` can be made where no scheduler runs.
Arena* home_of_target(const void* block, HandleKind kind) noexcept {
    return kind == HandleKind::resumable ? home_of_block(block) : &Arena::of(block);
}

} // namespace

bool count_handle(const void* block, HandleKind kind, const void* address) noexcept {
    Arena* arena = home_of_target(block, kind);
    if (arena && arena->ownership.tracked && arena->contains(address))
        return true;
    if (arena)
        ++arena->ownership.loose_handles[static_cast<std::size_t>(kind)];
    else
        note_stray(block, nullptr, address);
    return false;
}

void uncount_handle(const void* block, HandleKind kind, bool in_arena) noexcept {
    if (in_arena)
        return;
    if (Arena* arena = home_of_target(block, kind))
        --arena->ownership.loose_handles[static_cast<std::size_t>(kind)];
    else
        note_stray(block, nullptr, nullptr);
}

} // namespace costate::detail
