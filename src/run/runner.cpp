#include "run/resume.hpp"

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/guards.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"

#include <costate/detail/promise.hpp>

#include <algorithm>
#include <limits>

namespace costate::detail {
namespace {

constexpr std::string_view used_wait =
    "this wait has been used or moved from. Make a new one each time";

std::uint32_t capped(std::size_t steps) noexcept {
    return static_cast<std::uint32_t>(
        std::min<std::size_t>(steps, std::numeric_limits<std::uint32_t>::max()));
}

Wait* first_unfinished(const Group& group, std::uint32_t from) noexcept {
    for (; from < group.size; ++from) {
        if (group.branches[from]->progress != Progress::done) [[likely]]
            return group.branches[from];
    }
    return nullptr;
}

} // namespace

/// Returns the node after which a pass over the tree may go on, or null if it may not.
Node* Runner::run(Next next) noexcept {
    while (next.node) {
        // An exception is never left waiting in the tree.
        if (machine().requested.unseen && next.move != Move::fail && next.move != Move::unwind)
            [[unlikely]] {
            // Each of these runs exit actions, which may make work for the other.
            destroy_erased();
            next = machine().root ? end_abandoned(next) : next;
            destroy_erased();
            if (!machine().root || must_break_off())
                return nullptr;
        }

        switch (next.move) {
        case Move::enter:
            next = enter(*next.node);
            break;
        case Move::proceed:
            next = proceed(static_cast<Frame&>(*next.node));
            break;
        case Move::unwind:
            next = unwind(static_cast<Frame&>(*next.node));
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

void Runner::note_label(const Wait& wait) noexcept {
    const WaitType& type = type_of(wait);
    if (type.label) {
        cause_.label = type.label(wait).text;
    } else if (type.source) {
        cause_name_ = data_of(type.source(wait)).name;
        cause_.label = cause_name_.c_str();
    }
}

COSTATE_RARE void Runner::resume_carefully(Frame& frame) noexcept {
    if (frame.recorded)
        resume_recorded(scheduler_, frame);
    else
        resume_coroutine(frame);
}

// The two ways in which `resume_plainly` ends if its leaf is not renewed.

COSTATE_RARE bool Runner::go_on_plainly(Frame& frame, WaitKind cause, Next& next) noexcept {
    const bool& disturbed = scheduler_.sweep.disturbed;
    scheduler_.sweep.vacate();
    MachineData& woken = woken_machine();
    auto* awaited = static_cast<Wait*>(frame.child);
    const bool begins = awaits_leaf(frame) && !disturbed;
    const Outcome outcome = begins ? begin_leaf(woken, *awaited) : Outcome::ended;
    if (outcome == Outcome::goes_on && !disturbed)
        return true;
    take(woken);
    top_ = &frame;
    steps_ = 0;
    cause_ = {type_of(cause).name};
    next = begins ? after_begin(*awaited, outcome)
                  : Next{&frame, frame.progress == Progress::threw ? Move::unwind : Move::proceed};
    return false;
}

COSTATE_RARE bool Runner::go_on_after_yield(Frame& successor, bool has_started, WaitKind cause,
                                            Next& next) noexcept {
    scheduler_.sweep.vacate();
    top_ = &successor;
    steps_ = 1;
    cause_ = has_started ? Cause{} : Cause{type_of(cause).name};
    next = has_started ? after_resume(successor) : start_carefully(successor, {});
    if (next.move != Move::rest || scheduler_.sweep.disturbed)
        return false;
    activation_.machine = nullptr;
    return true;
}

COSTATE_INLINE Runner::Next Runner::park(Node& node) noexcept {
    for (Node* at = &node; at != top_; at = at->parent) {
        if (!is_group(*at->parent))
            continue;
        auto& group = static_cast<Group&>(*at->parent);
        if (steps_ > group.most_steps) [[unlikely]]
            group.most_steps = capped(steps_);
        if (Wait* branch = first_unfinished(group, static_cast<Wait*>(at)->index + 1)) {
            steps_ = group.steps_before;
            return {branch, Move::enter};
        }
        steps_ = std::max<std::size_t>(steps_, group.most_steps);
    }
    return {top_, Move::rest};
}

Runner::Next Runner::enter_frame(Frame& frame) noexcept {
    if (frame.progress == Progress::idle)
        return start(frame, {});
    if (frame.frozen) {
        thaw(frame, origin(scheduler_, machine()));
        if (scheduler_.has_guards && (!frame.parent || frame.parent->kind == NodeKind::resumable)) {
            switch_guards_on(frame);
            return {&frame, Move::enter};
        }
    }
    return frame.progress == Progress::runnable ? resume(frame) : proceed(frame);
}

/// It goes on down, and from branch to branch, until it comes to a frame or something happens.
COSTATE_INLINE Runner::Next Runner::enter(Node& node) noexcept {
    if (is_frame(node))
        return enter_frame(static_cast<Frame&>(node));
    for (auto* wait = static_cast<Wait*>(&node);;) {
        if (wait->progress != Progress::idle) [[unlikely]] {
            if (wait->progress == Progress::ready)
                return {wait, Move::end};
            if (wait->progress == Progress::spent) {
                guarded(wait, [wait] { raise(site_of(*wait), used_wait); });
                return {wait, Move::fail};
            }
            if (is_leaf(*wait))
                return {wait, Move::park};
        }

        if (is_leaf(*wait)) {
            const Outcome outcome = begin_leaf(machine(), *wait);
            if (outcome != Outcome::goes_on || machine().requested.unseen) [[unlikely]]
                return after_begin(*wait, outcome);
            const Next next = park(*wait);
            if (next.move != Move::enter)
                return next;
            wait = static_cast<Wait*>(next.node);
        } else if (is_group(*wait)) {
            auto& group = static_cast<Group&>(*wait);
            group.progress = Progress::waiting;
            group.most_steps = group.steps_before = capped(steps_);
            wait = first_unfinished(group, 0);
            if (!wait) [[unlikely]]
                return group.size == 0 ? enter_empty(group) : Next{nullptr, Move::rest};
        } else if (wait->kind == NodeKind::on) {
            wait->progress = Progress::waiting;
            wait = static_cast<On*>(wait)->trigger;
        } else {
            return enter_call(static_cast<Call&>(*wait));
        }
    }
}

Runner::Next Runner::enter_call(Call& call) noexcept {
    const bool usable = guarded(&call, [&] {
        if (call.kind == NodeKind::resumable)
            attach(static_cast<ResumableCall&>(call));
        else if (!call.frame)
            raise(site_of(call), "it awaits an empty State or Task. Each can be started only "
                                 "once: call its function again to make a new one");
        else if (call.frame->on_heap && is_of_another_library(*call.frame))
            raise(site_of(call), two_libraries);
    });
    if (!usable)
        return {&call, Move::fail};
    if (!call.frame)
        return ended(call);

    set_depth(call);
    if (call.depth >= scheduler_.limits.depth) [[unlikely]]
        return halt(call, Runaway::nesting);
    call.progress = Progress::waiting;
    return enter_frame(*call.frame);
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
        // The resumables that the child awaits move now too, since the thaw may break off before it
        // comes to them.
        for_each_node(child->frame, [this](Node& node) {
            if (node.kind == NodeKind::resumable && first_child(node))
                move_to_machine(machine(), *static_cast<ResumableCall&>(node).child);
        });
    }
    child->place = place_under(&call);
    if (!child->waiter)
        lend_child(call);
}

Runner::Next Runner::enter_empty(Group& group) noexcept {
    if (group.kind == NodeKind::all)
        return ended(group);
    guarded(&group, [&] {
        raise(site_of(group), "a race of an empty vector has no winner. Check for that first, or "
                              "await never()");
    });
    return {&group, Move::fail};
}

Runner::Next Runner::end_branch(Wait& wait) noexcept {
    Node& parent = *wait.parent;
    if (parent.kind == NodeKind::all) {
        auto& group = static_cast<Group&>(parent);
        if (++group.tally < group.size)
            return {&wait, Move::park};
    }
    if (&wait == top_)
        top_ = &parent;
    else if (is_group(parent))
        steps_ = std::max<std::size_t>(steps_, static_cast<Group&>(parent).most_steps);

    if (parent.kind == NodeKind::on)
        return fire(static_cast<On&>(parent));
    if (parent.kind == NodeKind::race) {
        static_cast<Group&>(parent).tally = wait.index;
        cancel(scheduler_, machine(), parent, cause_);
    }
    parent.progress = Progress::ready;
    if (machine().requested.unseen || !is_frame(*parent.parent))
        return {&parent, Move::end};
    return end(static_cast<Wait&>(parent));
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
