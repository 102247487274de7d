#pragma once

// A stray is a state, task or resumable that was made on the heap, outside any scheduler, and is
// still held by its handle. If that handle is in an arena, a restore could bring it back freed.

#include <costate/detail/frame.hpp>

#include <optional>

namespace costate::detail {

class Arena;

/// From now on, strays are noted as they move. Until then they cost nothing.
void start_noting_strays() noexcept;

/// `frame` is null for a resumable. A null `holder` forgets the stray.
void note_stray(const void* block, const Frame* frame, const void* holder) noexcept;

/// The frame of a stray whose handle is in `arena`, which is null for a resumable.
std::optional<const Frame*> find_stray(const Arena& arena);

} // namespace costate::detail
