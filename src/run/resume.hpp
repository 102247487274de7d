#pragma once

// The part of `Runner` that every wake passes through: a wait ends, its frame resumes and perhaps
// yields, and the next wait begins. It is in a header so that each step of a tick has it inline.

#include "base/inline.hpp"
#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"
#include "schedule/recorder.hpp"
#include "waits/wait_type.hpp"
#include "waits/withdraw.hpp"

namespace costate::detail {

/// Counts a step that takes no time. Returns false if that has stopped the machine.
inline bool Runner::take_step(Frame& frame) noexcept {
    return ++steps_ + steps_shown <= scheduler_.limits.instant_steps || step_near_limit(frame);
}

/// Control moves up from `from` to its ancestor `to`.
inline void Runner::rise(const Node& from, Node& to) noexcept {
    for (const Node* node = &from; node != &to; node = node->parent) {
        if (node == top_)
            top_ = &to;
    }
}

inline Runner::Next Runner::ended(Wait& wait) noexcept {
    const WaitType& type = type_of(wait);
    wait.progress = Progress::ready;
    cause_ = {type.name, type.is_timer ? static_cast<Timer&>(wait).length : Duration::zero()};
    if (is_observed(scheduler_)) [[unlikely]]
        note_label(wait);
    return {&wait, Move::end};
}

COSTATE_INLINE Runner::Outcome Runner::begin_leaf(MachineData& machine, Wait& leaf) noexcept {
    bool at_once = false;
    if (!guarded(&leaf, [&] { at_once = type_of(leaf).begin(scheduler_, machine, leaf); }))
        return Outcome::threw;
    if (at_once)
        return Outcome::ended;
    leaf.progress = Progress::waiting;
    return Outcome::goes_on;
}

COSTATE_INLINE Runner::Next Runner::after_begin(Wait& leaf, Outcome outcome) noexcept {
    if (outcome != Outcome::goes_on)
        return outcome == Outcome::ended ? ended(leaf) : Next{&leaf, Move::fail};
    return leaf.parent == top_ && is_frame(*top_) ? Next{top_, Move::rest}
                                                  : Next{&leaf, Move::park};
}

COSTATE_INLINE Runner::Next Runner::begin(Wait& leaf) noexcept {
    return after_begin(leaf, begin_leaf(machine(), leaf));
}

COSTATE_INLINE void Runner::resume_frame(Frame& frame) noexcept {
    frame.progress = Progress::running;
    activation_.frame = &frame;
    if (frame.recorded || frame.header_offset != 0) [[unlikely]]
        resume_carefully(frame);
    else
        handle_of(frame).resume();
    activation_.frame = nullptr;
}

COSTATE_INLINE Runner::Next Runner::after_resume(Frame& frame) noexcept {
    if (frame.progress != Progress::waiting || machine().requested.unseen)
        return {&frame, frame.progress == Progress::threw ? Move::unwind : Move::proceed};
    return is_leaf(*frame.child) ? begin(static_cast<Wait&>(*frame.child))
                                 : Next{frame.child, Move::enter};
}

COSTATE_INLINE Runner::Next Runner::resume(Frame& frame) noexcept {
    resume_frame(frame);
    return after_resume(frame);
}

/// Whether the frame has made a transition with nothing to check, hand on or tell.
COSTATE_INLINE bool Runner::yields_plainly(Frame& frame) const noexcept {
    if (frame.progress != Progress::yielded || frame.kind != NodeKind::state ||
        scheduler_.sweep.disturbed)
        return false;
    if (!frame.held_in_arena || frame.kept || !frame.child) [[unlikely]]
        return false;
    const auto& successor = static_cast<Frame&>(*frame.child);
    return !successor.on_heap && !may_refer_to_locals(successor, frame) &&
           scheduler_.limits.instant_steps > steps_shown && !is_observed(scheduler_);
}

/// Resumes a frame whose wait, a leaf, has ended. Returns true if that frame, or the state that it
/// yields, then waits for another leaf and nothing else has happened, as is usual. Else `next` is
/// for `run`. The runner's own state is set only once it is needed, so observers would not get the
/// leaf's label.
///
/// `renew(wait)` begins the next wait and returns true, if that can simply take the leaf's place.
template <std::predicate<Wait&> Renew>
COSTATE_INLINE bool Runner::resume_plainly(Frame& frame, WaitKind cause, Next& next,
                                           Renew renew) noexcept {
    const auto is_renewed = [&](const Frame& resumed) {
        return resumed.progress == Progress::waiting && !scheduler_.sweep.disturbed &&
               renew(static_cast<Wait&>(*resumed.child));
    };
    resume_frame(frame);
    if (is_renewed(frame)) [[likely]]
        return true;
    if (!yields_plainly(frame))
        return go_on_plainly(frame, cause, next);

    take(woken_machine());
    auto& successor = static_cast<Frame&>(*frame.child);
    successor.parent = frame.parent;
    Frame*& place = frame.parent ? static_cast<Call*>(frame.parent)->frame : machine().root;
    place = nullptr;
    destroy_coroutine(frame);
    place = &successor;
    const bool starts = !scheduler_.sweep.disturbed;
    if (starts) [[likely]] {
        adopt(scheduler_, successor);
        successor.entered = origin(scheduler_, machine());
        resume_frame(successor);
        if (is_renewed(successor)) [[likely]] {
            activation_.machine = nullptr;
            return true;
        }
    }
    return go_on_after_yield(successor, starts, cause, next);
}

COSTATE_INLINE Runner::Next Runner::start(Frame& frame, const Departure& from) noexcept {
    adopt(scheduler_, frame);
    frame.entered = origin(scheduler_, machine());
    if (frame.kind == NodeKind::state && is_observed(scheduler_)) [[unlikely]] {
        frame.progress = Progress::runnable;
        notify(scheduler_, machine(), place_under(frame.parent), from, &frame,
               std::exchange(cause_, {}));
        return {&frame, Move::enter};
    }
    if (frame.kind == NodeKind::state)
        cause_ = {};
    return resume(frame);
}

/// Replaces the state that `origin` runs under, or its parent, with `successor`.
COSTATE_INLINE Runner::Next Runner::transition(Node& origin, Frame* successor,
                                               bool exits) noexcept {
    Frame* left_in = &frame_at(origin);
    Frame* state = &state_at(*left_in);
    if (exits && state->parent) {
        if (state->parent->kind == NodeKind::resumable)
            static_cast<ResumableCall*>(state->parent)->child->abandoned = true;
        left_in = state = &state_at(*state->parent);
    }
    if ((!successor || successor->on_heap || may_dangle(machine(), *successor, *state)) &&
        !vet_successor(origin, *state, successor)) [[unlikely]]
        return {nullptr, Move::rest};
    if (!take_step(*left_in)) [[unlikely]] {
        drop(*successor);
        return {nullptr, Move::rest};
    }

    rise(origin, *state);
    if (top_ == state)
        top_ = successor;
    if (state->kept) [[unlikely]]
        pass_on_keep_alives(*state, *successor);
    Departure from;
    if (is_observed(scheduler_)) [[unlikely]]
        from = {*state, *left_in};
    Node* holder = state->parent;
    if (state->progress == Progress::waiting)
        cancel(scheduler_, machine(), *state, cause_);
    else
        end_frame(scheduler_, machine(), *state);

    successor->parent = holder;
    (holder ? static_cast<Call*>(holder)->frame : machine().root) = successor;
    if (machine().requested.unseen) [[unlikely]]
        return start_carefully(*successor, from);
    return start(*successor, from);
}

COSTATE_INLINE Runner::Next Runner::end(Wait& wait) noexcept {
    wait.progress = Progress::done;
    if (!is_frame(*wait.parent))
        return end_branch(wait);
    auto& frame = static_cast<Frame&>(*wait.parent);
    // A wait below the top has ended at once. A task that returns so is nearly a plain call.
    if (&wait == top_)
        top_ = &frame;
    else if (!(wait.kind == NodeKind::call && static_cast<Call&>(wait).task_returned
                   ? count_instant_task(frame)
                   : take_step(frame)))
        return {nullptr, Move::rest};
    return resume(frame);
}

/// Ends a waiting leaf. Returns as `run` does.
inline Node* Runner::wake(Wait& leaf) noexcept {
    withdraw(scheduler_, machine(), leaf);
    // The steps of one branch do not count against the next.
    steps_ = 0;
    top_ = &leaf;
    const Next next = ended(leaf);
    if (is_frame(*leaf.parent) || machine().requested.unseen)
        return run(next);
    leaf.progress = Progress::done;
    return run(end_branch(leaf));
}

/// Acts on what user code has just done for a waiting leaf. Returns as `run` does.
inline Node* Runner::act_on(Wait& leaf, Outcome outcome) noexcept {
    if (outcome == Outcome::ended)
        return wake(leaf);
    top_ = &leaf;
    if (outcome == Outcome::threw)
        return run({&leaf, Move::fail});
    return machine().requested.unseen ? run({&leaf, Move::rest}) : &leaf;
}

/// Ends a timer whose deadline has come.
inline void Runner::expire(Timer& timer) noexcept {
    const auto last_call = type_of(timer).expire;
    const bool threw = last_call && !guarded(&timer, [&] { last_call(machine(), timer); });
    act_on(timer, threw ? Outcome::threw : Outcome::ended);
}

} // namespace costate::detail
