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
    leaf.status = Status::waiting;
    return leaf.parent == top_ && is_frame(*top_) ? Next{top_, Move::rest}
                                                  : Next{&leaf, Move::park};
}

/// Returns whether the wait ends at once.
bool Runner::arm(Wait& leaf) {
    switch (leaf.kind) {
    case Kind::timer:
    case Kind::tween: {
        auto& timer = static_cast<Timer&>(leaf);
        if (timer.length == Span::not_a_number) {
            raise(site_of(leaf), "it waits for a duration that is not a number (NaN). Check the "
                                 "arithmetic that gives it");
        }
        const bool is_over = timer.end == Duration::zero();
        if (leaf.kind == Kind::tween) {
            auto& tween = static_cast<Tween&>(leaf);
            if (is_over || !std::exchange(tween.begun, true))
                call_back(tween, is_over ? 1.0F : 0.0F);
        }
        timer.end = later(origin(core_, record_), timer.end);
        return is_over;
    }
    case Kind::frames: {
        std::uint64_t& end = static_cast<Frames&>(leaf).end;
        if (end == 0)
            return true;
        end += std::min(core_.ticks, std::numeric_limits<std::uint64_t>::max() - end);
        return false;
    }
    case Kind::next_update:
    case Kind::each_frame:
        static_cast<Update&>(leaf).sits_out = core_.update_mark();
        return false;
    case Kind::condition:
        began_condition_ = true;
        return call_back(static_cast<Condition&>(leaf), 0);
    case Kind::level:
        began_condition_ = true;
        [[fallthrough]];
    case Kind::listener: {
        auto& listener = static_cast<Listener&>(leaf);
        if (&core_of(listener.channel) != &core_) {
            raise(site_of(leaf), "it waits on a Signal or Input of another scheduler. Make that "
                                 "with the scheduler that runs this machine");
        }
        if (listener.judge(listener, nullptr) != Verdict::decline)
            return true;
        subscribe(core_, record_, listener);
        return false;
    }
    case Kind::stopwatch:
        // The clock must be able to stop when the machine is destroyed, which cannot allocate.
        record_.need_extras();
        static_cast<StartStopwatch&>(leaf).started =
            Access::make<Stopwatch>(share(&record_), origin(core_, record_));
        return true;
    default:
        return false;
    }
}

/// Puts a resumable's child, if it has not finished, below the wait on it.
void Runner::attach(ResumableCall& call) {
    Body* body = call.body;
    if (!body)
        raise(site_of(call),
              "this Resumable has been moved from. Await the one that it was moved to");
    if (body->waiter && body->waiter != &call) {
        raise(site_of(call), "this Resumable is being awaited already, and takes one wait at a "
                             "time. End the other wait first, or make a second Resumable");
    }
    if (!body->waiter && !body->frame)
        return;
    if (body->machine && &core_of(body->machine) != &core_) {
        raise(site_of(call), "this Resumable was started on another scheduler. Await it only from "
                             "the machines of that one");
    }

    if (body->machine != &record_) {
        enrol(core_, record_, *body);
        // Those that its child awaits come along now, since the thaw may break off before them.
        for_each_node(body->frame, [this](Node& node) {
            if (node.kind == Kind::resumable && first_child(node))
                enrol(core_, record_, *static_cast<ResumableCall&>(node).body);
        });
    }
    body->place = place_under(&call);
    if (!body->waiter) {
        body->waiter = &call;
        call.frame = std::exchange(body->frame, nullptr);
        call.frame->parent = &call;
    }
}

Runner::Next Runner::ended(Wait& leaf) noexcept {
    leaf.status = Status::ready;
    cause_.label = leaf.label;
    if (leaf.kind == Kind::timer || leaf.kind == Kind::tween)
        cause_.waited = static_cast<Timer&>(leaf).length;
    return {&leaf, Move::end};
}

} // namespace costate::detail
