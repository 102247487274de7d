#pragma once

// A coroutine that waits for `next_update` is resumed straight from the update step's dense array.
// It needs no `Runner` if it then waits for that again, itself or after one plain transition.

#include "core.hpp"
#include "frames.hpp"
#include "plain_transition.hpp"
#include "prefetch.hpp"

#include <costate/detail/callback.hpp>
#include <costate/waits.hpp>

#include <new>

namespace costate::detail {

struct UpdateLoop {
    /// `wait` is the machine's only wait for the update step, and is awaited directly.
    static void bind(NextUpdate& wait, Poll& poll) noexcept {
        ::new (static_cast<void*>(poll.closure)) UpdateLoop{static_cast<Frame*>(wait.parent)};
        poll.call = &resume;
    }

    static UpdateLoop& in(void* closure) noexcept {
        return *std::launder(static_cast<UpdateLoop*>(closure));
    }

    static bool resume(Sweep& sweep) noexcept {
        Core& core = *current_core();
        return sweep.run(&resume, [&, dt = sweep.argument](void* closure) {
            if (Poll& soon = ahead(sweep); soon.call == &resume)
                prefetch_frame(in(soon.closure).frame);
            UpdateLoop& loop = in(closure);
            static_cast<NextUpdate*>(loop.frame->child)->dt = dt;
            return !run_to_next_update(*loop.frame) && !loop.follow_transition(core);
        });
    }

    /// Far enough on for a frame to arrive from memory. That poll may be out of use.
    static Poll& ahead(const Sweep& sweep) noexcept {
        constexpr std::ptrdiff_t distance = 16;
        const std::ptrdiff_t into_next =
            sweep.current - (sweep.polls + (Slots::page_size - distance));
        return into_next < 0 ? sweep.current[distance] : sweep.next_polls[into_next];
    }

    /// Resumes the frame, and returns whether it then waits for the next update.
    static bool run_to_next_update(Frame& frame) noexcept {
        frame.status = Status::running;
        resume_coroutine(frame);
        if (frame.status != Status::waiting || frame.child->kind != Kind::next_update) [[unlikely]]
            return false;
        frame.child->status = Status::waiting;
        return true;
    }

    /// The same for the frame's successor, if it has one that can start without a runner.
    bool follow_transition(Core& core) noexcept {
        Record& record = *core.polled_machine();
        if (record.interrupted || !has_plain_transition(core, *frame, 0))
            return false;
        frame = &make_plain_transition(core, record, *frame);
        if (!record.interrupted) [[likely]] {
            frame->entered = origin(core, record);
            if (run_to_next_update(*frame))
                return true;
        }
        leaves_as_successor = true;
        return false;
    }

    Frame* frame;
    /// `frame` has left the loop, and is not the one that this tick resumed first.
    bool leaves_as_successor = false;
};

} // namespace costate::detail
