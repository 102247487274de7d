// The ways in which a frame ends: by a transition, by finishing, or by an exception.

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/lifetimes.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"

namespace costate::detail {

Runner::Next Runner::fire(On& on) noexcept {
    Frame* successor = nullptr;
    if (!guarded(&on, [&] { successor = on.make(on); }))
        return {&on, Move::fail};
    return transition(on, successor, on.exits);
}

/// Replaces the state that `origin` runs under, or its parent, with `successor`.
Runner::Next Runner::transition(Node& origin, Frame* successor, bool exits) noexcept {
    Owned<Frame> owned{successor};
    Frame* state = &state_at(origin);
    Frame* left_in = &frame_at(origin);
    if (exits && state->parent) {
        if (state->parent->kind == NodeKind::resumable)
            static_cast<ResumableCall*>(state->parent)->child->abandoned = true;
        left_in = state = &state_at(*state->parent);
    }

    if (!successor) [[unlikely]] {
        return halt(&origin, [&] {
            raise(site_of(origin), "it yields an empty State. A State can be started only once: "
                                   "call its function again to make a new one");
        });
    }
    if (successor->kept && !guarded(&origin, [&] { check_successor(*successor, *state, true); })) {
        owned.reset();
        return halt(&origin, [] {});
    }
    if (!take_step(*left_in))
        return {nullptr, Move::rest};

    rise(origin, *state);
    if (top_ == state)
        top_ = successor;
    if (state->kept)
        pass_on_keep_alives(*state, *successor);
    const Departure from = is_observed(scheduler_) ? Departure{*state, *left_in} : Departure{};
    Node* holder = state->parent;
    if (first_child(*state))
        cancel(scheduler_, machine(), *state, cause_);
    else
        end_frame(scheduler_, machine(), *state);

    successor->parent = holder;
    (holder ? static_cast<Call*>(holder)->frame : machine().root) = owned.release();
    if (machine().requested.unseen && must_break_off()) [[unlikely]] {
        adopt(scheduler_, *successor);
        notify_end(scheduler_, machine(), holder, from, cause_);
        return {successor, Move::enter};
    }
    return start(*successor, from);
}

Runner::Next Runner::finish(Frame& frame) noexcept {
    auto* call = static_cast<Call*>(frame.parent);
    const bool is_state = frame.kind == NodeKind::state;
    Departure from = is_state ? Departure{frame} : Departure{};
    from.finished = true;
    if (top_ == &frame)
        top_ = call;
    cancel(scheduler_, machine(), frame, cause_);

    if (!call) {
        machine().is.running = pop_pushed();
        notify_end(scheduler_, machine(), nullptr, from, cause_);
        cause_ = {"finished"};
        top_ = machine().root;
        return {machine().root, Move::enter};
    }

    if (call->kind == NodeKind::resumable)
        release_child(static_cast<ResumableCall&>(*call));
    call->progress = Progress::ready;
    notify_end(scheduler_, machine(), call, from, cause_);
    // A task is transparent: the cause stays whichever wait last ended inside it.
    if (is_state)
        cause_ = {"finished"};
    else
        call->task_returned = true;
    return {call, Move::end};
}

/// An exception has left the frame.
Runner::Next Runner::unwind(Frame& frame) noexcept {
    auto* call = static_cast<Call*>(frame.parent);
    if (!call) {
        stop_with_fault();
        return {nullptr, Move::rest};
    }
    const Departure from = frame.kind == NodeKind::state ? Departure{frame} : Departure{};
    rise(frame, *call);
    cancel(scheduler_, machine(), frame, {"fault"});
    notify_end(scheduler_, machine(), call, from, {"fault"});
    return {call, Move::fail};
}

} // namespace costate::detail
