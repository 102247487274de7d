#pragma once

// Tells the numbers in a frame from words that could point to the heap.

#include <cstdint>

namespace costate::detail {

/// Whether the allocator that gave `some_block` could have given `word`. On a 64-bit system most
/// numbers are far from any heap.
bool looks_like_heap_block(std::uintptr_t word, const void* some_block) noexcept;

/// False if the system says that the process has no memory there. It may cost a system call.
bool may_be_mapped(std::uintptr_t address) noexcept;

} // namespace costate::detail
