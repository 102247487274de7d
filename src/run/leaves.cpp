// How each kind of wait begins, which is also how it thaws.

#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "schedule/resumables.hpp"

#include <costate/stopwatch.hpp>
#include <costate/waits.hpp>

#include <limits>

namespace costate::detail {

Runner::Next Runner::begin(Wait& leaf) noexcept {
    bool at_once = false;
    if (!guarded(&leaf, [&] { at_once = arm(leaf); }))
        return {&leaf, Move::fail};
    if (at_once)
        return ended(leaf);
    leaf.progress = Progress::waiting;
    return leaf.parent == top_ && is_frame(*top_) ? Next{top_, Move::rest}
                                                  : Next{&leaf, Move::park};
}

/// Returns whether the wait ends at once.
bool Runner::arm(Wait& leaf) {
    switch (leaf.kind) {
    case NodeKind::timer:
    case NodeKind::tween: {
        auto& timer = static_cast<Timer&>(leaf);
        if (timer.length == RawDuration::not_a_number) {
            raise(site_of(leaf), "it waits for a duration that is not a number (NaN). Check the "
                                 "arithmetic that gives it");
        }
        const bool is_over = timer.end == Duration::zero();
        if (leaf.kind == NodeKind::tween) {
            auto& tween = static_cast<Tween&>(leaf);
            if (is_over || !std::exchange(tween.begun, true))
                call_back(tween, is_over ? 1.0F : 0.0F);
        }
        timer.end = later(origin(scheduler_, machine_), timer.end);
        return is_over;
    }
    case NodeKind::frames: {
        std::uint64_t& end = static_cast<TickCountWait&>(leaf).end;
        if (end == 0)
            return true;
        end += std::min(scheduler_.ticks, std::numeric_limits<std::uint64_t>::max() - end);
        return false;
    }
    case NodeKind::next_update:
    case NodeKind::each_frame:
        static_cast<Update&>(leaf).sits_out = scheduler_.update_mark();
        return false;
    case NodeKind::condition:
        began_condition_ = true;
        return call_back(static_cast<Condition&>(leaf), 0);
    case NodeKind::input_state:
        began_condition_ = true;
        [[fallthrough]];
    case NodeKind::listener: {
        auto& listener = static_cast<Listener&>(leaf);
        if (&scheduler_of(listener.channel) != &scheduler_) {
            raise(site_of(leaf), "it waits on a Signal or Input of another scheduler. Make that "
                                 "with the scheduler that runs this machine");
        }
        if (listener.judge(listener, nullptr) != Verdict::decline)
            return true;
        subscribe(scheduler_, machine_, listener);
        return false;
    }
    case NodeKind::stopwatch:
        // The clock must be able to stop when the machine is destroyed, which cannot allocate.
        machine_.need_extras();
        static_cast<StartStopwatch&>(leaf).started =
            Access::make<Stopwatch>(share(&machine_), origin(scheduler_, machine_));
        return true;
    default:
        return false;
    }
}

/// Puts a resumable's child, if it has not finished, below the wait on it.
void Runner::attach(ResumableCall& call) {
    ResumableChild* child = call.child;
    if (!child)
        raise(site_of(call),
              "this Resumable has been moved from. Await the one that it was moved to");
    if (child->waiter && child->waiter != &call) {
        raise(site_of(call), "this Resumable is being awaited already, and takes one wait at a "
                             "time. End the other wait first, or make a second Resumable");
    }
    if (!child->waiter && !child->frame)
        return;
    if (child->machine && &scheduler_of(child->machine) != &scheduler_) {
        raise(site_of(call), "this Resumable was started on another scheduler. Await it only from "
                             "the machines of that one");
    }

    if (child->machine != &machine_) {
        enrol(scheduler_, machine_, *child);
        // Those that its child awaits come along now, since the thaw may break off before them.
        for_each_node(child->frame, [this](Node& node) {
            if (node.kind == NodeKind::resumable && first_child(node))
                enrol(scheduler_, machine_, *static_cast<ResumableCall&>(node).child);
        });
    }
    child->place = place_under(&call);
    if (!child->waiter) {
        child->waiter = &call;
        call.frame = std::exchange(child->frame, nullptr);
        call.frame->parent = &call;
    }
}

Runner::Next Runner::ended(Wait& leaf) noexcept {
    leaf.progress = Progress::ready;
    cause_.label = leaf.label;
    if (leaf.kind == NodeKind::timer || leaf.kind == NodeKind::tween)
        cause_.waited = static_cast<Timer&>(leaf).length;
    return {&leaf, Move::end};
}

} // namespace costate::detail
