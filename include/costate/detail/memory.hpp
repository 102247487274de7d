#pragma once

#include <costate/detail/config.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// What every block is aligned to, unless it asks for more.
inline constexpr std::size_t block_alignment = 16;

/// A block from the arena of the scheduler that is running on this thread, else from the heap.
[[nodiscard]] void* allocate(std::size_t size);
[[nodiscard]] void* allocate(std::size_t size, std::size_t alignment);

/// Returns a block to wherever it came from.
void deallocate(void* block) noexcept;
void deallocate(void* block, std::size_t alignment) noexcept;

/// Tells `rewind_check` that these bytes, now in an arena, may own the heap memory they point to.
void note_owner(const void* object, std::size_t size) noexcept;

template <class T>
void note_owner(const T& object) noexcept {
    if constexpr (!std::is_trivially_destructible_v<T>)
        note_owner(detail::address_of(object), sizeof(T));
}

/// The same for an argument that was passed as an `Arg&&`, if that is an rvalue.
template <class Arg>
void note_if_owned([[maybe_unused]] const std::remove_reference_t<Arg>& argument) noexcept {
    if constexpr (!std::is_reference_v<Arg>)
        note_owner(argument);
}

/// A base that makes `new` and `delete` use `allocate` and `deallocate`.
struct Pooled {
    static void* operator new(std::size_t size) { return allocate(size); }
    static void operator delete(void* block) noexcept { deallocate(block); }

    static void* operator new(std::size_t size, std::align_val_t alignment) {
        return allocate(size, static_cast<std::size_t>(alignment));
    }
    static void operator delete(void* block, std::align_val_t alignment) noexcept {
        deallocate(block, static_cast<std::size_t>(alignment));
    }
};

} // namespace costate::detail
