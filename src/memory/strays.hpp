#pragma once

// A stray is one of the library's objects whose owner may stand in an arena that the object is not
// part of. A restore of that arena could bring the owner back after the stray has been freed.
//
// What is made on the heap, outside any scheduler, is noted wherever its owner stands. Anything
// else is noted only if the heap map shows that its owner stands in an arena.

#include "memory/heap_map.hpp"

#include <costate/detail/frame.hpp>

#include <cstdint>
#include <optional>

namespace costate::detail {

enum class StrayKind : std::uint8_t {
    /// An unstarted state or task, from the heap or from another arena.
    frame,
    /// A `Resumable`, or a wait on one or on a vector, from the heap.
    heap_handle,
    /// A handle or wait of another scheduler.
    handle,
    watch,
    scheduler,
    rewind,
};

struct Stray {
    StrayKind kind;
    /// Where its owner stands.
    const void* holder;
    const Frame* frame = nullptr;
};

/// Until this is called, strays cost nothing and are not noted.
void start_noting_strays() noexcept;

/// `key` is the frame, or else the holder.
void note_stray(const void* key, const Stray& stray) noexcept;
void forget_stray(const void* key) noexcept;

/// Whether `address` is known to lie in an arena other than `home`, which may be null.
inline bool is_in_other_arena(const void* address, const Arena* home = nullptr) noexcept {
    const Arena* arena = heap_map.arena_at(number_of(address));
    return arena && arena != home;
}

/// For an object that belongs in no arena, and that now stands at `holder`, or leaves it.
inline void note_if_in_arena(void* holder, StrayKind kind) noexcept {
    if (is_in_other_arena(holder)) [[unlikely]]
        note_stray(holder, {kind, holder});
}

inline void forget_if_in_arena(const void* holder) noexcept {
    if (is_in_other_arena(holder)) [[unlikely]]
        forget_stray(holder);
}

/// Finds a stray whose owner stands in `arena`.
std::optional<Stray> find_stray(const Arena& arena);

} // namespace costate::detail
