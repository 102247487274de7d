#pragma once

// A stray is a state, task or resumable that was made on the heap, outside any scheduler, and is
// still held by its handle; or an unstarted frame whose handle has left the frame's own arena. If
// that handle is in a rewound arena, a restore could bring the handle back after the stray has been
// freed.

#include <costate/detail/frame.hpp>

#include <optional>

namespace costate::detail {

class Arena;

/// From now on, the location of each stray's handle is recorded. Until then they cost nothing.
void start_noting_strays() noexcept;

/// `frame` is null for a resumable. A null `holder` forgets the stray.
void note_stray(const void* block, const Frame* frame, const void* holder) noexcept;

/// Finds a stray whose handle is in `arena`, and returns its frame. The frame is null if the stray
/// is a resumable.
std::optional<const Frame*> find_stray(const Arena& arena);

} // namespace costate::detail
