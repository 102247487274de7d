#pragma once

// The two ways in which part of a tree stops without ending by itself.

#include "machine/frames.hpp"
#include "schedule/notices.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Ends a subtree, innermost first and later branches before earlier ones, running its exit
/// actions. Resumable children in it are frozen instead. Observers are told of the child machines
/// that end, but not of `top`. A subtree that has left its machine's tree was `depth` states down.
void cancel(SchedulerData& scheduler, MachineData& machine, Node& top, const Cause& cause,
            int depth = 0) noexcept;

/// Ends a resumable's child that no wait has.
void end_child(SchedulerData& scheduler, MachineData& machine, ResumableChild& child) noexcept;

/// Ends a frame that has nothing below it. It leaves the tree first, because its exit actions may
/// look at the machine.
COSTATE_INLINE void end_frame(SchedulerData& scheduler, MachineData& machine,
                              Frame& frame) noexcept {
    if (frame.parent)
        static_cast<Call*>(frame.parent)->frame = nullptr;
    else if (machine.root == &frame)
        machine.root = nullptr;

    const bool has_successor =
        frame.progress == Progress::yielded || frame.progress == Progress::exited;
    if (has_successor && frame.child)
        drop(static_cast<Frame&>(*frame.child));
    destroy(scheduler, frame);
}

/// Turns each waiting leaf back into one that has not begun, holding what it had left.
/// Thawing is therefore the same as beginning. This is all that a pause does.
void suspend_waits(SchedulerData& scheduler, MachineData& machine, Frame& top) noexcept;

/// For `push` and `Resumable`: also switches the guards off, which runs user code.
void freeze(SchedulerData& scheduler, MachineData& machine, Frame& top) noexcept;

} // namespace costate::detail
