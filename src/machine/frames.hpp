#pragma once

// The life of one coroutine frame.

#include "schedule/scheduler_data.hpp"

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

inline Referent storage_of(Frame& frame) noexcept {
    return {block_of(frame), Arena::size_of(block_of(frame))};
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

void adopt_carefully(SchedulerData& scheduler, Frame& frame) noexcept;

/// A machine of `scheduler` takes the frame over.
inline void adopt(SchedulerData& scheduler, Frame& frame) noexcept {
    if (frame.adopted)
        return;
    frame.adopted = true;
    if (frame.tracked || Arena::of(block_of(frame)) != &scheduler) [[unlikely]]
        return adopt_carefully(scheduler, frame);
    --scheduler.loose_frames;
    frame.held_in_arena = true;
}

inline bool is_foreign(const Frame& frame) noexcept {
    return frame.adopted && !frame.held_in_arena;
}

/// Destroys a frame that has nothing below it, and then what it keeps alive.
inline void destroy(SchedulerData& scheduler, Frame& frame) noexcept {
    if (is_foreign(frame)) [[unlikely]]
        --scheduler.foreign_frames;
    drop(frame);
}

/// Moves what is kept through all successors.
void pass_on_keep_alives(Frame& state, Frame& successor) noexcept;

} // namespace costate::detail
