#pragma once

// The blocks of <costate/detail/memory.hpp>, which are on the heap if no scheduler was running.

#include "memory/arena.hpp"

#include <costate/detail/memory.hpp>

#include <cstddef>

namespace costate::detail {

/// The arena of a block from `allocate`, or null if it is on the heap.
Arena* home_of_block(const void* block) noexcept;

// Of a block from `allocate`, or of a frame on the heap.
const void* library_of_block(const void* block) noexcept;
std::size_t size_of_block(const void* block) noexcept;

/// A frame in an arena has no header, so only its promise knows where it is, and that has gone when
/// `deallocate_frame` is called. That takes it to be in an arena if a scheduler is running, which
/// is right for a frame that fails as it is made. Whoever destroys another leaves word here.
struct FrameBeingDestroyed {
    const void* block = nullptr;
    bool on_heap = false;
};

extern constinit thread_local FrameBeingDestroyed frame_being_destroyed;

} // namespace costate::detail
