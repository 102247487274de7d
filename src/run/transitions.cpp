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
        if (state->parent->kind == Kind::resumable)
            static_cast<ResumableCall*>(state->parent)->body->abandoned = true;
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
        hand_over(*state, *successor);
    const Departure from = is_observed(core_) ? Departure{*state, *left_in} : Departure{};
    Node* holder = state->parent;
    if (first_child(*state))
        cancel(core_, record_, *state, cause_);
    else
        end_frame(core_, record_, *state);

    successor->parent = holder;
    (holder ? static_cast<Call*>(holder)->frame : record_.root) = owned.release();
    if (record_.interrupted && must_break_off()) [[unlikely]] {
        adopt(core_, *successor);
        notify_end(core_, record_, holder, from, cause_);
        return {successor, Move::enter};
    }
    return start(*successor, from);
}

/// All that `transition` comes to for a plain one.
Runner::Next Runner::replace_top(Frame& state) noexcept {
    ++steps_;
    Frame& successor = make_plain_transition(core_, record_, state);
    top_ = &successor;
    if (!can_start_plainly(core_, record_)) [[unlikely]]
        return {&successor, Move::enter};
    cause_.label = Label::at_once;
    successor.entered = origin(core_, record_);
    return resume(successor);
}

Runner::Next Runner::finish(Frame& frame) noexcept {
    auto* call = static_cast<Call*>(frame.parent);
    const bool is_state = frame.kind == Kind::state;
    const Departure from = is_state ? Departure{frame} : Departure{};
    const Cause cause{cause_.label, cause_.waited, true};
    if (top_ == &frame)
        top_ = call;
    cancel(core_, record_, frame, cause_);

    if (!call) {
        record_.running = pop_layer();
        notify_end(core_, record_, nullptr, from, cause);
        cause_ = {Label::finished};
        top_ = record_.root;
        return {record_.root, Move::enter};
    }

    if (call->kind == Kind::resumable)
        let_go(static_cast<ResumableCall&>(*call));
    call->status = Status::ready;
    notify_end(core_, record_, call, from, cause);
    // A task is transparent: the cause stays whichever wait last ended inside it.
    if (is_state)
        cause_ = {Label::finished};
    else
        call->label = Label::at_once;
    return {call, Move::end};
}

/// An exception has left the frame.
Runner::Next Runner::unwind(Frame& frame) noexcept {
    hold(&frame, std::exchange(core_.hooks->thrown, nullptr));
    auto* call = static_cast<Call*>(frame.parent);
    if (!call) {
        stop_with_fault();
        return {nullptr, Move::rest};
    }
    const Departure from = frame.kind == Kind::state ? Departure{frame} : Departure{};
    rise(frame, *call);
    cancel(core_, record_, frame, {Label::fault});
    notify_end(core_, record_, call, from, {Label::fault});
    return {call, Move::fail};
}

} // namespace costate::detail
