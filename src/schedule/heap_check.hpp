#pragma once

// The seam between the library and `costate::rewind_check`, which is linked separately.

#include "base/errors.hpp"

#include <cstddef>
#include <optional>
#include <span>

namespace costate::detail {

/// Heap memory that an arena seems to own.
struct HeapClaim {
    /// The place in the arena that points to it.
    const void* pointer;
    std::size_t size;
    /// The state that allocated it. Empty for `Rewind::make`, or if it was moved in from outside.
    Site site;
};

struct HeapCheck {
    /// Whatever these bytes point to on the heap is theirs.
    void (*note_owner)(std::span<const std::byte> object) noexcept;
    /// Looks through the parts of one arena.
    std::optional<HeapClaim> (*find_claim)(std::span<const std::span<const std::byte>> parts);
};

/// Null unless `rewind_check` is linked.
const HeapCheck* heap_check() noexcept;
void install_heap_check(const HeapCheck& check) noexcept;

/// Whether this thread is running a state or a `make` of a scheduler that has a `Rewind`, and
/// where.
std::optional<Site> rewindable_site() noexcept;

} // namespace costate::detail
