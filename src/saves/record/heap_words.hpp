#pragma once

// Tells the numbers in a frame from words that could point to the heap.

#include <cstdint>

namespace costate::detail {

/// Whether an allocator could have given it. On a 64-bit system most numbers are far below any
/// heap.
bool looks_like_heap_block(std::uintptr_t word, const void* some_block) noexcept;

/// Whether it is small enough to be a number, and the process has no memory there. This settles
/// most words where the heap lies low, as on a 32-bit system. It may cost a system call.
bool is_unmapped_number(std::uintptr_t word) noexcept;

} // namespace costate::detail
