#pragma once

// The life of one coroutine frame.

#include "base/inline.hpp"
#include "base/prefetch.hpp"
#include "memory/blocks.hpp"

#include <costate/detail/frame.hpp>

#include <array>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace costate::detail {

inline std::coroutine_handle<> handle_of(Frame& frame) noexcept {
    return std::coroutine_handle<Frame>::from_promise(frame);
}

/// What the promise's `operator new` returned.
inline void* block_of(Frame& frame) noexcept {
    return static_cast<std::byte*>(handle_of(frame).address()) - frame.header_offset;
}

/// The arena that the frame was allocated in, or null for a frame on the heap.
inline Arena* home_of(Frame& frame) noexcept {
    return frame.on_heap ? nullptr : &Arena::of(block_of(frame));
}

inline bool is_of_another_library(Frame& frame) noexcept {
    return (frame.on_heap ? library_of_block(block_of(frame)) : home_of(frame)->library) !=
           &this_library;
}

inline Referent storage_of(Frame& frame) noexcept {
    void* block = block_of(frame);
    return {block, frame.on_heap ? size_of_block(block) : Arena::size_of(block)};
}

/// Starts loading what a frame will touch as it wakes and ends: its history, the header of its
/// page, and what its first parameters refer to. If it borrows less, a wrong guess is harmless.
inline void prefetch_subject(Frame& frame) noexcept {
    if (frame.recorded) [[unlikely]] {
        // Its history, from the header of that block on.
        const auto* history = reinterpret_cast<const char*>(frame.kept);
        prefetch(history - 24, 256);
        prefetch(history - number_of(history) % page_size);
    }
#ifndef COSTATE_ASAN
    std::array<const void*, 2> words{};
    std::memcpy(static_cast<void*>(words.data()), static_cast<void*>(&frame + 1), sizeof words);
    prefetch(words[0]);
    prefetch(words[1]);
    prefetch(reinterpret_cast<const char*>(&frame) - number_of(&frame) % page_size);
#endif
}

inline bool lies_in(const volatile void* address, const Referent& object) noexcept {
    return number_of(address) - number_of(object.address) < object.size;
}

/// For a frame that g++ 12 laid out wrongly: calls its resume (0) or destroy (1) function with the
/// address that it expects.
void call_displaced(Frame& frame, int function) noexcept;

COSTATE_INLINE void resume_coroutine(Frame& frame) noexcept {
    if (frame.header_offset == 0) [[likely]]
        handle_of(frame).resume();
    else
        call_displaced(frame, 0);
}

/// The innermost frame whose exit actions are running as it is destroyed, if any.
extern constinit thread_local Frame* ending_frame;

inline void destroy_coroutine(Frame& frame) noexcept {
    Frame* outer = std::exchange(ending_frame, &frame);
    if (frame.header_offset == 0) [[likely]]
        handle_of(frame).destroy();
    else
        call_displaced(frame, 1);
    ending_frame = outer;
}

/// The slow path of `adopt`, for a frame that has been adopted, is tracked or was not allocated in
/// `arena`.
void adopt_carefully(Arena& arena, Frame& frame) noexcept;

/// A machine in `arena` takes the frame over.
COSTATE_INLINE void adopt(Arena& arena, Frame& frame) noexcept {
    if (frame.adopted || frame.tracked || &Arena::of(&frame) != &arena) [[unlikely]]
        return adopt_carefully(arena, frame);
    --arena.ownership.loose_frames;
    frame.adopted = frame.held_in_arena = true;
}

/// Whether a machine has taken the frame over from the heap or from another scheduler's arena.
inline bool is_foreign(const Frame& frame) noexcept {
    return frame.adopted && !frame.held_in_arena;
}

/// Destroys the frame and then what it keeps alive. Unlike `drop`, it never postpones that.
void destroy_now(Frame& frame) noexcept;

/// Destroys a frame of a machine in `arena`, and then what it keeps alive. Nothing is below it,
/// and that arena's scheduler is running.
inline void destroy(Arena& arena, Frame& frame) noexcept {
    if (frame.held_in_arena && !frame.kept) [[likely]]
        return destroy_coroutine(frame);
    if (is_foreign(frame))
        --arena.ownership.foreign_frames;
    destroy_now(frame);
}

/// Gives `successor` those objects that `state` keeps alive for all its successors.
void pass_on_keep_alives(Frame& state, Frame& successor) noexcept;

} // namespace costate::detail
