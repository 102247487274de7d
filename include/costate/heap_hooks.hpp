#pragma once

// A game that has its own global `operator new` cannot link costate::rewind_check. It calls these
// instead, from every form of `new` and `delete`, from the first allocation on and on any thread.

#include <costate/detail/config.hpp>

#include <cstddef>

namespace costate {

/// Call it with each new block, which must be null or aligned to 8 bytes. Returns `block`.
void* note_new(void* block, std::size_t size) noexcept;

/// Call it in place of freeing `block`, which may be null. It calls `release(block)`: at once, or
/// if there is a checked `Rewind`, later and from any thread.
void note_delete(void* block, void (*release)(void* block)) noexcept;

} // namespace costate
