#include "run/runner.hpp"

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/plain_transition.hpp"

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
        if (machine_.interrupted && next.move != Move::fail) [[unlikely]] {
            next = end_abandoned(next);
            if (must_break_off())
                return nullptr;
        }

        switch (next.move) {
        case Move::enter:
            next = enter(*next.node);
            break;
        case Move::replace_top:
            next = replace_top(static_cast<Frame&>(*next.node));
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
            frame.entered += origin(scheduler_, machine_);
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
    if (frame.keeps)
        machine_.checked = true;
    frame.entered = origin(scheduler_, machine_);
    if (frame.kind == NodeKind::state) {
        const Cause cause = std::exchange(cause_, {});
        if (scheduler_.hooks->observed()) [[unlikely]] {
            frame.progress = Progress::runnable;
            notify(scheduler_, machine_, place_under(frame.parent), from, &frame, cause);
            return {&frame, Move::enter};
        }
    }
    return resume(frame);
}

Runner::Next Runner::resume(Frame& frame) noexcept {
    frame.progress = Progress::running;
    resume_coroutine(frame);
    return suspended(frame);
}

Runner::Next Runner::suspended(Frame& frame) noexcept {
    if (frame.progress == Progress::waiting) {
        const bool is_plain = is_leaf(*frame.child) && !machine_.interrupted;
        return is_plain ? begin(static_cast<Wait&>(*frame.child)) : Next{frame.child, Move::enter};
    }
    if (frame.progress == Progress::threw) [[unlikely]]
        return unwind(frame);
    const bool is_plain = has_plain_transition(scheduler_, frame, steps_);
    return {&frame, is_plain ? Move::replace_top : Move::enter};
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
        const bool plain_call = wait.label == Label::at_once;
        if (at_once && !plain_call && !take_step(frame))
            return {nullptr, Move::rest};
        return resume(frame);
    }
    if (parent.kind == NodeKind::on)
        return fire(static_cast<On&>(parent));
    if (parent.kind == NodeKind::race) {
        static_cast<Group&>(parent).tally = wait.index;
        cancel(scheduler_, machine_, parent, cause_);
    }
    parent.progress = Progress::ready;
    return {&parent, Move::end};
}

Runner::Next Runner::fail(Wait& wait) noexcept {
    Frame& frame = frame_at(wait);
    rise(wait, frame);
    cause_ = {Label::fault};
    cancel(scheduler_, machine_, *frame.child, cause_);
    if (machine_.interrupted && is_asked_to_end()) {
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

void Runner::store_exception(Node* where, std::exception_ptr error) noexcept {
    // An exception that is only passing through keeps the site where it began.
    if (!failure_ || failure_->error != error)
        failure_ = Failure{std::move(error), where ? site_of(*where) : Site{}};
}

void Runner::throw_stored() const {
    std::rethrow_exception(failure_->error);
}

void store_current_exception() noexcept {
    current_scheduler()->hooks->thrown = std::current_exception();
}

void throw_stored_exception() {
    current_scheduler()->runner->throw_stored();
}

void refuse_used_wait() {
    refuse(used_wait);
}

} // namespace costate::detail
