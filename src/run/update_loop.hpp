#pragma once

// A coroutine that waits for `next_update` is resumed straight from the update step's dense array.
// It needs no `Runner` if it then waits for that again, itself or after one plain transition.

#include "base/prefetch.hpp"
#include "machine/frames.hpp"
#include "run/plain_transition.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/callback.hpp>
#include <costate/waits.hpp>

#include <bit>
#include <new>

namespace costate::detail {

struct UpdateLoop {
    struct Turn {
        Poll* poll = nullptr;
        Frame* frame = nullptr;
        NextUpdate* wait = nullptr;
    };

    /// `wait` is the machine's only wait for the update step, and is awaited directly.
    static void bind(NextUpdate& wait, Poll& poll) noexcept {
        ::new (static_cast<void*>(poll.closure)) UpdateLoop{static_cast<Frame*>(wait.parent)};
        poll.call = &resume;
    }

    static UpdateLoop& in(Poll& poll) noexcept {
        return *std::launder(reinterpret_cast<UpdateLoop*>(poll.closure));
    }

    /// As `Sweep::run`, but it loads each turn before it plays the one before. A processor that
    /// does not guess whether loads and stores overlap would otherwise take the turns in series.
    static bool resume(Sweep& sweep) noexcept {
        SchedulerData& scheduler = *current_scheduler();
        const float dt = sweep.argument;
        Poll* const polls = sweep.polls;
        Turn turn = turn_of(*sweep.current);
        for (std::uint64_t rest = sweep.following;; rest &= rest - 1) {
            prefetch_ahead(*turn.poll, polls, sweep.next_polls);
            const Turn next = rest != 0 ? turn_of(polls[std::countr_zero(rest)]) : Turn{};
            turn.wait->dt = dt;
            if (!run_to_next_update(*turn.frame) && !in(*turn.poll).follow_transition(scheduler))
                return true;
            if (!next.poll || sweep.disturbed)
                return false;
            turn = next;
            sweep.current = turn.poll;
        }
    }

    /// Empty for a poll of another kind.
    static Turn turn_of(Poll& poll) noexcept {
        if (poll.call != &resume) [[unlikely]]
            return {};
        Frame* waiting = in(poll).frame;
        return {&poll, waiting, static_cast<NextUpdate*>(waiting->child)};
    }

    static void prefetch_ahead(Poll& poll, Poll* polls, Poll* next_polls) noexcept {
        // Far enough on for a frame to arrive from memory. That poll may be out of use.
        constexpr std::ptrdiff_t distance = 16;
        const std::ptrdiff_t into_next = &poll - (polls + (Slots::page_size - distance));
        Poll& soon = into_next < 0 ? (&poll)[distance] : next_polls[into_next];
        if (soon.call == &resume) [[likely]]
            prefetch_frame(*in(soon).frame);
    }

    /// Resumes the frame, and returns whether it then waits for the next update.
    static bool run_to_next_update(Frame& frame) noexcept {
        frame.progress = Progress::running;
        resume_coroutine(frame);
        if (frame.progress != Progress::waiting || frame.child->kind != NodeKind::next_update)
            [[unlikely]]
            return false;
        frame.child->progress = Progress::waiting;
        return true;
    }

    /// The same for the frame's successor, if it has one that can start without a runner.
    bool follow_transition(SchedulerData& scheduler) noexcept {
        MachineData& machine = *scheduler.polled_machine();
        if (machine.interrupted || !has_plain_transition(scheduler, *frame, 0))
            return false;
        frame = &make_plain_transition(scheduler, machine, *frame);
        if (can_start_plainly(scheduler, machine)) [[likely]] {
            frame->entered = origin(scheduler, machine);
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
