#pragma once

#include <costate/detail/config.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// A block from the arena of the scheduler that is running on this thread, else from the heap.
/// Any thread may give it back.
[[nodiscard]] void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t));
void deallocate(void* block) noexcept;

/// The same for a coroutine's frame. It is aligned to the largest power of two, up to 64, that
/// `size` is a multiple of.
[[nodiscard]] void* allocate_frame(std::size_t size);
void deallocate_frame(void* block) noexcept;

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
    static void operator delete(void* block, std::align_val_t) noexcept { deallocate(block); }
};

} // namespace costate::detail
