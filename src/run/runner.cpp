#include "run/runner.hpp"

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/promise.hpp>

namespace costate::detail {
namespace {

constexpr std::string_view used_wait =
    "this wait has been used or moved from. Make a new one each time";

Wait* first_unfinished(Wait* branch) noexcept {
    while (branch && branch->progress == Progress::done)
        branch = next_sibling(*branch);
    return branch;
}

} // namespace

/// Returns the node after which a pass over the tree may go on, or null if it may not.
Node* Runner::run(Next next) noexcept {
    while (next.node) {
        // An exception is never left waiting in the tree.
        if (machine().requested.unseen && next.move != Move::fail) [[unlikely]] {
            next = end_abandoned(next);
            if (must_break_off())
                return nullptr;
        }

        switch (next.move) {
        case Move::enter:
            next = enter(*next.node);
            break;
        case Move::proceed:
            next = proceed(static_cast<Frame&>(*next.node));
            break;
        case Move::end:
            next = end(static_cast<Wait&>(*next.node));
            break;
        case Move::fail:
            next = fail(static_cast<Wait&>(*next.node));
            break;
        case Move::park:
            next = park(*next.node);
            break;
        case Move::rest:
            return next.node;
        }
    }
    return nullptr;
}

Runner::Next Runner::enter(Node& node) noexcept {
    if (is_frame(node)) {
        auto& frame = static_cast<Frame&>(node);
        if (frame.progress == Progress::idle)
            return start(frame, {});
        if (frame.frozen) {
            frame.frozen = false;
            frame.entered += origin(scheduler_, machine());
        }
        return frame.progress == Progress::runnable ? resume(frame) : proceed(frame);
    }

    auto& wait = static_cast<Wait&>(node);
    if (wait.progress == Progress::ready)
        return {&wait, Move::end};
    if (wait.progress == Progress::spent) [[unlikely]] {
        guarded(&wait, [&] { raise(site_of(wait), used_wait); });
        return {&wait, Move::fail};
    }
    if (is_leaf(wait))
        return wait.progress == Progress::idle ? begin(wait) : park(wait);
    if (is_group(wait))
        return enter_branch(static_cast<Group&>(wait));
    if (wait.kind != NodeKind::on)
        return enter_call(static_cast<Call&>(wait));
    wait.progress = Progress::waiting;
    return {static_cast<On&>(wait).trigger, Move::enter};
}

inline Runner::Next Runner::begin(Wait& leaf) noexcept {
    bool at_once = false;
    if (!guarded(&leaf, [&] { at_once = type_of(leaf).begin(scheduler_, machine(), leaf); }))
        return {&leaf, Move::fail};
    if (at_once)
        return ended(leaf);
    leaf.progress = Progress::waiting;
    return leaf.parent == top_ && is_frame(*top_) ? Next{top_, Move::rest}
                                                  : Next{&leaf, Move::park};
}

Runner::Next Runner::enter_call(Call& call) noexcept {
    const bool usable = guarded(&call, [&] {
        if (call.kind == NodeKind::resumable)
            attach(static_cast<ResumableCall&>(call));
        else if (!call.frame)
            raise(site_of(call), "it awaits an empty State or Task. Each can be started only "
                                 "once: call its function again to make a new one");
    });
    if (!usable)
        return {&call, Move::fail};
    if (!call.frame)
        return ended(call);

    const auto* outer = static_cast<Call*>(frame_at(call).parent);
    call.depth = outer ? outer->depth + 1 : 1;
    if (call.depth >= scheduler_.limits.depth) [[unlikely]]
        return halt(&call, [&] { raise_nested_too_deep(site_of(call), scheduler_.limits.depth); });
    call.progress = Progress::waiting;
    return {call.frame, Move::enter};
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

    if (child->machine != &machine()) {
        move_to_machine(machine(), *child);
        // Those that its child awaits come along now, since the thaw may break off before them.
        for_each_node(child->frame, [this](Node& node) {
            if (node.kind == NodeKind::resumable && first_child(node))
                move_to_machine(machine(), *static_cast<ResumableCall&>(node).child);
        });
    }
    child->place = place_under(&call);
    if (!child->waiter) {
        child->waiter = &call;
        call.frame = std::exchange(child->frame, nullptr);
        call.frame->parent = &call;
    }
}

Runner::Next Runner::enter_branch(Group& group) noexcept {
    group.progress = Progress::waiting;
    if (group.size > 0)
        return {first_unfinished(group.branches[0]), Move::enter};
    if (group.kind == NodeKind::all)
        return ended(group);
    guarded(&group, [&] {
        raise(site_of(group), "a race of an empty vector has no winner. Check for that first, or "
                              "await never()");
    });
    return {&group, Move::fail};
}

Runner::Next Runner::start(Frame& frame, const Departure& from) noexcept {
    adopt(scheduler_, frame);
    if (frame.kept)
        machine().checked = true;
    frame.entered = origin(scheduler_, machine());
    if (frame.kind == NodeKind::state) {
        const Cause cause = std::exchange(cause_, {});
        if (!scheduler_.hooks->observers.empty()) [[unlikely]] {
            frame.progress = Progress::runnable;
            notify(scheduler_, machine(), place_under(frame.parent), from, &frame, cause);
            return {&frame, Move::enter};
        }
    }
    return resume(frame);
}

Runner::Next Runner::resume(Frame& frame) noexcept {
    frame.progress = Progress::running;
    resume_coroutine(frame);
    if (frame.progress == Progress::waiting && is_leaf(*frame.child) && !machine().requested.unseen)
        return begin(static_cast<Wait&>(*frame.child));
    if (frame.progress == Progress::threw) [[unlikely]]
        return unwind(frame);
    return {&frame, Move::proceed};
}

/// Acts on what a frame did last.
Runner::Next Runner::proceed(Frame& frame) noexcept {
    switch (frame.progress) {
    case Progress::waiting:
        return {frame.child, Move::enter};
    case Progress::yielded:
    case Progress::exited:
        return transition(frame, static_cast<Frame*>(std::exchange(frame.child, nullptr)),
                          frame.progress == Progress::exited);
    case Progress::returned:
        return finish(frame);
    default:
        return halt(&frame, [&] {
            raise(site_of(frame), "a Task with a result reached its end without one. End every "
                                  "path of it with co_return and a value");
        });
    }
}

Runner::Next Runner::park(Node& node) noexcept {
    for (Node* at = &node; at != top_; at = at->parent) {
        if (Wait* branch = first_unfinished(next_sibling(*at)))
            return {branch, Move::enter};
    }
    return {top_, Move::rest};
}

Runner::Next Runner::ended(Wait& wait) noexcept {
    const WaitType& type = type_of(wait);
    wait.progress = Progress::ready;
    cause_ = {type.name, type.is_timer ? static_cast<Timer&>(wait).length : Duration::zero()};
    return {&wait, Move::end};
}

Runner::Next Runner::end(Wait& wait) noexcept {
    wait.progress = Progress::done;
    Node& parent = *wait.parent;
    const bool at_once = &wait != top_;

    if (parent.kind == NodeKind::all) {
        auto& group = static_cast<Group&>(parent);
        if (++group.tally < group.size)
            return {&wait, Move::park};
    }
    if (!at_once)
        top_ = &parent;

    if (is_frame(parent)) {
        auto& frame = static_cast<Frame&>(parent);
        // A task that returns without waiting is as a plain call, and takes no step.
        if (at_once && !(wait.kind == NodeKind::call && static_cast<Call&>(wait).task_returned) &&
            !take_step(frame))
            return {nullptr, Move::rest};
        return resume(frame);
    }
    if (parent.kind == NodeKind::on)
        return fire(static_cast<On&>(parent));
    if (parent.kind == NodeKind::race) {
        static_cast<Group&>(parent).tally = wait.index;
        cancel(scheduler_, machine(), parent, cause_);
    }
    parent.progress = Progress::ready;
    return {&parent, Move::end};
}

Runner::Next Runner::fail(Wait& wait) noexcept {
    Frame& frame = frame_at(wait);
    rise(wait, frame);
    cause_ = {"fault"};
    cancel(scheduler_, machine(), *frame.child, cause_);
    if (machine().requested.unseen && is_asked_to_end()) {
        abandon_around(&frame);
        stop_with_fault();
        return {nullptr, Move::rest};
    }
    if (!take_step(frame))
        return {nullptr, Move::rest};
    frame.child->progress = Progress::failed;
    return resume(frame);
}

/// Control moves up from `from` to its ancestor `to`.
void Runner::rise(const Node& from, Node& to) noexcept {
    for (const Node* node = &from; node != &to; node = node->parent) {
        if (node == top_)
            top_ = &to;
    }
}

/// Counts a step that takes no time. Returns false if that has stopped the machine.
bool Runner::take_step(Frame& frame) noexcept {
    return ++steps_ + steps_shown <= scheduler_.limits.instant_steps || step_near_limit(frame);
}

void store_current_exception(Frame& frame) noexcept {
    current_scheduler()->active->store_exception(&frame, std::current_exception());
}

void throw_stored_exception() {
    std::rethrow_exception(current_scheduler()->active->failure->error);
}

void refuse_used_wait() {
    refuse(used_wait);
}

} // namespace costate::detail
