// The ways in which a frame ends: by a transition, by finishing, or by an exception.

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/plain_transition.hpp"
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
    if (successor->keeps && !guarded(&origin, [&] { check_successor(*successor, *state, true); })) {
        owned.reset();
        return halt(&origin, [] {});
    }
    if (!take_step(*left_in))
        return {nullptr, Move::rest};

    rise(origin, *state);
    if (top_ == state)
        top_ = successor;
    if (state->keeps)
        pass_on_keep_alives(*state, *successor);
    const Departure from = is_observed(scheduler_) ? Departure{*state, *left_in} : Departure{};
    Node* holder = state->parent;
    if (first_child(*state))
        cancel(scheduler_, machine_, *state, cause_);
    else
        end_frame(scheduler_, machine_, *state);

    successor->parent = holder;
    (holder ? static_cast<Call*>(holder)->frame : machine_.root) = owned.release();
    if (machine_.interrupted && must_break_off()) [[unlikely]] {
        adopt(scheduler_, *successor);
        notify_end(scheduler_, machine_, holder, from, cause_);
        return {successor, Move::enter};
    }
    return start(*successor, from);
}

/// All that `transition` comes to for a plain one.
Runner::Next Runner::replace_top(Frame& state) noexcept {
    ++steps_;
    Frame& successor = make_plain_transition(scheduler_, machine_, state);
    top_ = &successor;
    if (!can_start_plainly(scheduler_, machine_)) [[unlikely]]
        return {&successor, Move::enter};
    cause_.label = Label::at_once;
    successor.entered = origin(scheduler_, machine_);
    return resume(successor);
}

Runner::Next Runner::finish(Frame& frame) noexcept {
    auto* call = static_cast<Call*>(frame.parent);
    const bool is_state = frame.kind == NodeKind::state;
    const Departure from = is_state ? Departure{frame} : Departure{};
    const Cause cause{cause_.label, cause_.waited, true};
    if (top_ == &frame)
        top_ = call;
    cancel(scheduler_, machine_, frame, cause_);

    if (!call) {
        machine_.running = pop_layer();
        notify_end(scheduler_, machine_, nullptr, from, cause);
        cause_ = {Label::finished};
        top_ = machine_.root;
        return {machine_.root, Move::enter};
    }

    if (call->kind == NodeKind::resumable)
        release_child(static_cast<ResumableCall&>(*call));
    call->progress = Progress::ready;
    notify_end(scheduler_, machine_, call, from, cause);
    // A task is transparent: the cause stays whichever wait last ended inside it.
    if (is_state)
        cause_ = {Label::finished};
    else
        call->label = Label::at_once;
    return {call, Move::end};
}

/// An exception has left the frame.
Runner::Next Runner::unwind(Frame& frame) noexcept {
    store_exception(&frame, std::exchange(scheduler_.hooks->thrown, nullptr));
    auto* call = static_cast<Call*>(frame.parent);
    if (!call) {
        stop_with_fault();
        return {nullptr, Move::rest};
    }
    const Departure from = frame.kind == NodeKind::state ? Departure{frame} : Departure{};
    rise(frame, *call);
    cancel(scheduler_, machine_, frame, {Label::fault});
    notify_end(scheduler_, machine_, call, from, {Label::fault});
    return {call, Move::fail};
}

} // namespace costate::detail
