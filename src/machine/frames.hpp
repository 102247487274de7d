#pragma once

// The life of one coroutine frame.

#include "memory/blocks.hpp"

#include <costate/detail/frame.hpp>

#include <coroutine>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

inline std::coroutine_handle<> handle_of(Frame& frame) noexcept {
    return std::coroutine_handle<Frame>::from_promise(frame);
}

/// What the promise's `operator new` returned.
inline void* block_of(Frame& frame) noexcept {
    return static_cast<std::byte*>(handle_of(frame).address()) - frame.header_offset;
}

/// Null for a frame on the heap.
inline Arena* home_of(Frame& frame) noexcept {
    return frame.on_heap ? nullptr : &Arena::of(block_of(frame));
}

inline Referent storage_of(Frame& frame) noexcept {
    void* block = block_of(frame);
    return {block, frame.on_heap ? size_of_block(block) : Arena::size_of(block)};
}

inline bool lies_in(const volatile void* address, const Referent& object) noexcept {
    return reinterpret_cast<std::uintptr_t>(address) -
               reinterpret_cast<std::uintptr_t>(object.address) <
           object.size;
}

/// For a frame that g++ 12 laid out wrongly: calls its resume (0) or destroy (1) function with the
/// address that it expects.
void call_displaced(Frame& frame, int function) noexcept;

inline void resume_coroutine(Frame& frame) noexcept {
    if (frame.header_offset == 0) [[likely]]
        handle_of(frame).resume();
    else
        call_displaced(frame, 0);
}

void adopt_carefully(Arena& arena, Frame& frame) noexcept;

/// A machine in `arena` takes the frame over.
inline void adopt(Arena& arena, Frame& frame) noexcept {
    if (frame.adopted)
        return;
    frame.adopted = true;
    if (frame.tracked || &Arena::of(block_of(frame)) != &arena) [[unlikely]]
        return adopt_carefully(arena, frame);
    --arena.ownership.loose_frames;
    frame.held_in_arena = true;
}

inline bool is_foreign(const Frame& frame) noexcept {
    return frame.adopted && !frame.held_in_arena;
}

/// Destroys a frame of a machine in `arena`, and then what it keeps alive. Nothing is below it.
inline void destroy(Arena& arena, Frame& frame) noexcept {
    if (is_foreign(frame)) [[unlikely]]
        --arena.ownership.foreign_frames;
    drop(frame);
}

/// Moves what is kept alive through all successors.
void pass_on_keep_alives(Frame& state, Frame& successor) noexcept;

} // namespace costate::detail
