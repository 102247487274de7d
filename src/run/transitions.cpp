// The ways in which a frame ends: by a transition, by finishing, or by an exception.

#include "machine/frames.hpp"
#include "machine/lifetimes.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/resume.hpp"

namespace costate::detail {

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

/// Checks that `successor` can take the place of `state`. If not, it stops the machine and returns
/// false.
bool Runner::vet_successor(Node& origin, Frame& state, Frame* successor) noexcept {
    if (!successor) {
        halt(&origin, [&] {
            raise(site_of(origin), "it yields an empty State. A State can be started only once: "
                                   "call its function again to make a new one");
        });
        return false;
    }
    const auto check = [&] {
        if (is_of_another_library(*successor))
            raise(site_of(origin), two_libraries);
        check_successor(*successor, state, true);
    };
    if (guarded(&origin, check))
        return true;
    drop(*successor);
    halt(&origin, [] {});
    return false;
}

/// Acts on what the exit actions of `from` have asked, and starts `successor` unless it has to
/// wait.
COSTATE_RARE Runner::Next Runner::start_carefully(Frame& successor,
                                                  const Departure& from) noexcept {
    if (machine().requested.unseen) {
        adopt(scheduler_, successor);
        const Place place = place_under(successor.parent);
        destroy_erased();
        if (must_break_off()) {
            if (from && is_observed(scheduler_))
                notify(scheduler_, machine(), place, from, nullptr, cause_);
            return {machine().root ? &successor : nullptr, Move::enter};
        }
    }
    return start(successor, from);
}

Runner::Next Runner::fire(On& on) noexcept {
    Frame* successor = nullptr;
    if (!guarded(&on, [&] { successor = on.make(on); }))
        return {&on, Move::fail};
    return transition(on, successor, on.exits);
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
