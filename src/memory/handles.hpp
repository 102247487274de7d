#pragma once

#include "base/inline.hpp"
#include "memory/arena.hpp"
#include "memory/heap_map.hpp"

namespace costate::detail {

/// Whether no rewind and no load needs to know where the handles to a block of an arena stand, as
/// is usual. They are then only counted.
COSTATE_INLINE bool is_only_counted(const void* block) noexcept {
    return !handle_observer && !Arena::of(block).ownership.tracked && !heap_map.is_in_use();
}

} // namespace costate::detail
