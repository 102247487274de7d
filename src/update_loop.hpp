#pragma once

// A coroutine that loops on `next_update` is resumed straight from the update step's dense array.
// It needs a `Runner` only in a tick in which it does something else.

#include "core.hpp"
#include "frames.hpp"
#include "prefetch.hpp"

#include <costate/detail/callback.hpp>
#include <costate/waits.hpp>

#include <new>

namespace costate::detail {

struct UpdateLoop {
    /// `wait` is the machine's only wait for the update step, and is awaited directly.
    static void bind(Core& core, NextUpdate& wait, Poll& poll) noexcept {
        ::new (static_cast<void*>(poll.closure))
            UpdateLoop{static_cast<Frame*>(wait.parent), &core};
        poll.call = &resume;
    }

    static UpdateLoop& in(void* closure) noexcept {
        return *std::launder(static_cast<UpdateLoop*>(closure));
    }

    static bool resume(Sweep& sweep) noexcept {
        const std::uint32_t mark = in(sweep.current->closure).core->update_mark();
        return sweep.run(&resume, [&sweep, mark, dt = sweep.argument](void* closure) {
            prefetch_ahead(sweep);
            return leaves_loop(*in(closure).frame, mark, dt);
        });
    }

    static void prefetch_ahead(const Sweep& sweep) noexcept {
        const std::ptrdiff_t ahead = sweep.current - sweep.polls + 8;
        if (ahead < 64 && (sweep.following >> ahead & 1) && sweep.polls[ahead].call == &resume)
            prefetch_frame(in(sweep.polls[ahead].closure).frame);
    }

    /// Resumes the frame. Returns false if it then waits for the next update again.
    static bool leaves_loop(Frame& frame, std::uint32_t mark, float dt) noexcept {
        auto* wait = static_cast<NextUpdate*>(frame.child);
        if (wait->sits_out == mark) [[unlikely]]
            return false;
        wait->dt = dt;
        wait->status = Status::done;
        frame.status = Status::running;
        resume_coroutine(frame);

        if (frame.status != Status::waiting || frame.child->kind != Kind::next_update)
            return true;
        frame.child->status = Status::waiting;
        static_cast<NextUpdate*>(frame.child)->sits_out = mark;
        return false;
    }

    Frame* frame;
    Core* core;
};

} // namespace costate::detail
