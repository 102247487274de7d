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

/// Resumes the frame. Returns the wait that it suspends on, if that is a leaf.
COSTATE_INLINE Wait* Runner::resume_frame(Frame& frame) noexcept {
    frame.progress = Progress::running;
    activation_.frame = &frame;
    if (frame.recorded) [[unlikely]]
        resume_recorded(scheduler_, frame);
    else
        resume_coroutine(frame);
    activation_.frame = nullptr;
    const bool awaits_leaf = frame.progress == Progress::waiting && is_leaf(*frame.child);
    return awaits_leaf ? static_cast<Wait*>(frame.child) : nullptr;
}

inline Runner::Next Runner::after_resume(Frame& frame) noexcept {
    return {&frame, frame.progress == Progress::threw ? Move::unwind : Move::proceed};
}

COSTATE_INLINE Runner::Next Runner::resume(Frame& frame) noexcept {
    Wait* awaited = resume_frame(frame);
    return awaited && !machine().requested.unseen ? begin(*awaited) : after_resume(frame);
}

/// Resumes the frame that awaits `leaf` directly, which has ended. Returns true if that frame, or
/// the state that it yields, then waits for another leaf and nothing else has happened, as is
/// usual. Else `next` is for `run`. The runner's own state is set only once it is needed,
/// so observers would not get the leaf's label.
COSTATE_INLINE bool Runner::resume_plainly(MachineData& machine, Wait& leaf, Next& next) noexcept {
    const bool& disturbed = scheduler_.sweep.disturbed;
    const WaitKind cause = leaf.wait_kind;
    auto& frame = static_cast<Frame&>(*leaf.parent);
    const bool is_task = frame.kind != NodeKind::state;
    Wait* awaited = resume_frame(frame);
    const bool begins = awaited && !disturbed;
    const Outcome outcome = begins ? begin_leaf(machine, *awaited) : Outcome::ended;
    if (outcome == Outcome::goes_on && !disturbed) [[likely]]
        return true;

    take(machine);
    top_ = &frame;
    steps_ = 0;
    cause_ = {type_of(cause).name};
    if (disturbed || frame.progress != Progress::yielded || is_task) {
        next = begins ? after_begin(*awaited, outcome) : after_resume(frame);
        return false;
    }
    next = transition(frame, static_cast<Frame*>(std::exchange(frame.child, nullptr)), false);
    return next.move == Move::rest && next.node && !disturbed;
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
    Frame* state = &state_at(origin);
    Frame* left_in = &frame_at(origin);
    if (exits && state->parent) {
        if (state->parent->kind == NodeKind::resumable)
            static_cast<ResumableCall*>(state->parent)->child->abandoned = true;
        left_in = state = &state_at(*state->parent);
    }
    if ((!successor || successor->on_heap || may_dangle(*successor, *state)) &&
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
    if (machine().requested.unseen && breaks_off_before(*successor, from)) [[unlikely]]
        return {machine().root ? successor : nullptr, Move::enter};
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
    return run(ended(leaf));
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
