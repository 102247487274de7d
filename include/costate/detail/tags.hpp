#pragma once

// Tells a `Rewind`'s heap check what the blocks of its arena hold. Elsewhere these calls do
// nothing.

#include <costate/detail/config.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#if defined(_MSC_VER) && !defined(__clang__)
#define COSTATE_DETAIL_SIGNATURE __FUNCSIG__
#else
#define COSTATE_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#endif

namespace costate::detail {

/// Gives a signature that holds the name of `T`. Its address stands for `T`.
template <class T>
const char* signature_with() noexcept {
    return COSTATE_DETAIL_SIGNATURE;
}

using TypeId = const char* (*)() noexcept;

enum class TagKind : std::uint8_t {
    // These have dead bytes, so a pointer to the heap is refused only on evidence that it owns.
    /// Its bytes are the `Frame`, and stand for all of the block.
    frame,
    /// Values that a frame keeps in a block of their own.
    kept,
    // In these, any pointer to the start of a heap block is refused.
    object,
    event,
    container,
    /// An address outside the arena that the block was given by reference.
    borrowed,
    /// Bytes that the check skips.
    skipped,
};

/// Says what the `size` bytes at `bytes` are, until their block is freed. At most a header and
/// padding may come before them in that block. They may point to the objects at `borrowed`. Those
/// and `type` may be null.
void tag_block(TagKind kind, const volatile void* bytes, std::size_t size, TypeId type = nullptr,
               std::initializer_list<const volatile void*> borrowed = {}) noexcept;

/// Null for a function.
template <class T>
const volatile void* object_address([[maybe_unused]] const T& object) noexcept {
    if constexpr (std::is_function_v<T>)
        return nullptr;
    else
        return static_cast<const volatile void*>(detail::address_of(object));
}

/// The address of an argument that was passed as an `Arg&&`, if that is an lvalue.
template <class Arg>
const volatile void* borrowed_address(const std::remove_reference_t<Arg>& argument) noexcept {
    return std::is_reference_v<Arg> ? detail::object_address(argument) : nullptr;
}

/// Says that these bytes, now in the running scheduler's arena, own what they point to on the heap.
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

} // namespace costate::detail
