#pragma once

#include <costate/detail/config.hpp>

#include <cstddef>
#include <new>

namespace costate::detail {

/// A block from the arena of the scheduler that is running on this thread, else from the heap.
/// Any thread may give it back.
[[nodiscard]] void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t));
void deallocate(void* block) noexcept;

/// The same for a coroutine's frame. It is aligned to the largest power of two, up to 64, that
/// `size` is a multiple of.
///
/// Every state calls it, so its tag keeps a game from linking with another layout of `State`.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
[[gnu::abi_tag("needs_a_costate_built_with_gcc12")]]
#elif defined(__GNUC__)
[[gnu::abi_tag("needs_a_costate_not_built_with_gcc12")]]
#endif
[[nodiscard]] void*
allocate_frame(std::size_t size);
void deallocate_frame(void* block) noexcept;

/// A base that makes `new` and `delete` use `allocate` and `deallocate`.
struct Pooled {
    static void* operator new(std::size_t size) { return allocate(size); }
    static void operator delete(void* block) noexcept { deallocate(block); }

    static void* operator new(std::size_t size, std::align_val_t alignment) {
        return allocate(size, static_cast<std::size_t>(alignment));
    }
    static void operator delete(void* block, std::align_val_t) noexcept { deallocate(block); }
};

} // namespace costate::detail
