#pragma once

// The blocks of <costate/detail/memory.hpp>, which are on the heap if no scheduler was running.

#include "memory/arena.hpp"

#include <costate/detail/memory.hpp>

#include <cstddef>

namespace costate::detail {

/// The arena of a block from `allocate`, or null if it is on the heap.
Arena* home_of_block(const void* block) noexcept;

// These two take a block from `allocate`, or a frame that is on the heap.
const void* library_of_block(const void* block) noexcept;
std::size_t size_of_block(const void* block) noexcept;

/// Tells `deallocate_frame` whether a frame is on the heap. A frame in an arena has no header, so
/// only its promise knows, and the promise is already destroyed by then. Code that destroys a frame
/// therefore records the answer here first. Without a record, `deallocate_frame` assumes an arena
/// if a scheduler is running, which is right for a frame whose construction fails.
struct FrameBeingDestroyed {
    const void* block = nullptr;
    bool on_heap = false;
};

extern constinit thread_local FrameBeingDestroyed frame_being_destroyed;

} // namespace costate::detail
