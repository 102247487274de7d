// What a machine does when it is told to go, push, stop, pause or change its speed.

#include "base/ends.hpp"
#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/lifetimes.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/keeping.hpp"
#include "run/resume.hpp"
#include "schedule/clocks.hpp"
#include "schedule/timers.hpp"
#include "waits/wait_type.hpp"

#include <cstdint>
#include <optional>

namespace costate::detail {
namespace {

template <class Predicate>
bool has_command(const SchedulerData& scheduler, const MachineData& machine,
                 Predicate matches) noexcept {
    for (const Command* command = scheduler.commands.first; command; command = command->next) {
        if (command->machine == &machine && matches(*command))
            return true;
    }
    return false;
}

enum class Request : std::uint8_t {
    none,
    fault,
    destroy,
    command,
    stop,
    pause_or_resume,
    retime,
    end_abandoned,
};

/// A hold that comes in the middle of a machine's turn at a signal waits for the end of that turn.
/// The event could not be kept for only some of its waits.
bool does_hold_wait(const MachineData& machine) noexcept {
    return machine.is.offered && machine.wanted_standstill() == Standstill::held;
}

Standstill standstill_of(const MachineData& machine) noexcept {
    if (!machine.is.paused)
        return Standstill::none;
    return machine.is.keeping ? Standstill::held : Standstill::paused;
}

/// The most urgent of what has been asked of the machine.
Request next_request(const SchedulerData& scheduler, const MachineData& machine,
                     bool with_retime) noexcept {
    if (machine.pending_fault != PendingFault::none)
        return Request::fault;
    if (machine.requested.destroy)
        return Request::destroy;
    if (has_command(scheduler, machine, [](const Command&) { return true; }))
        return Request::command;
    if (machine.requested.stop)
        return Request::stop;
    if (machine.wanted_standstill() != standstill_of(machine) && !does_hold_wait(machine))
        return Request::pause_or_resume;
    if (with_retime && machine.requested.retime)
        return Request::retime;
    return find_abandoned(machine) ? Request::end_abandoned : Request::none;
}

std::optional<Command> take_command(SchedulerData& scheduler, const MachineData& machine) noexcept {
    Command* queued =
        scheduler.commands.take([&](const Command& each) { return each.machine == &machine; });
    if (!queued)
        return std::nullopt;
    const Command command = *queued;
    Arena::deallocate(queued);
    return command;
}

void discard(SchedulerData& scheduler, const Command& command) noexcept {
    if (command.pushed)
        Arena::deallocate(command.pushed);
    destroy(scheduler, *command.frame);
}

/// A machine that is named after its first state outlives that state, whose code may be unloaded.
void keep_name(MachineData& machine) noexcept {
    if (machine.name && !machine.owns_name)
        attempt([&] { give_name(machine, name_of(machine)); }, [] {});
}

} // namespace

/// Whether anything that was asked still needs doing. A `pause` that was undone, say, does not.
/// A change of speed can wait until the machine is released.
bool Runner::must_break_off() noexcept {
    const bool must = next_request(scheduler_, machine(), /*with_retime=*/false) != Request::none;
    machine().requested.unseen = must || does_hold_wait(machine());
    unfinished_ = unfinished_ || must;
    return must;
}

bool Runner::is_asked_to_end() const noexcept {
    return machine().requested.destroy || machine().requested.stop ||
           machine().pending_fault != PendingFault::none ||
           has_command(scheduler_, machine(), [](const Command& command) {
               return !command.pushed || command.stop_first;
           });
}

/// Takes one step towards what was asked. Returns false once there is no more to do.
bool Runner::apply_next_request() noexcept {
    switch (next_request(scheduler_, machine(), /*with_retime=*/true)) {
    case Request::fault:
        raise_pending_fault();
        break;
    case Request::destroy:
        // No state may start now: its owner has gone.
        drop_commands();
        stop("stop");
        return false;
    case Request::command:
        if (const auto command = take_command(scheduler_, machine()))
            apply_command(*command);
        break;
    case Request::stop:
        machine().requested.stop = false;
        stop("stop");
        break;
    case Request::pause_or_resume:
        set_paused(machine().wants_pause());
        break;
    case Request::retime:
        retime();
        break;
    case Request::end_abandoned:
        end_abandoned({});
        break;
    case Request::none:
        if (machine().is.paused)
            return false;
        if (!unfinished_ || !machine().root)
            return machine().extras && machine().extras->kept.first && offer_kept();
        enter_root({});
        break;
    }
    return true;
}

void Runner::apply_requests() noexcept {
    while (machine().page) {
        if (scheduler_.chores.erased.first) [[unlikely]]
            destroy_erased();
        machine().requested.unseen = false;
        if (!apply_next_request())
            break;
    }
    close_requests();
}

void Runner::destroy_if_simple() noexcept {
    if (!machine().requested.destroy || machine().pending_fault != PendingFault::none ||
        scheduler_.commands.first || scheduler_.chores.erased.first)
        return;
    machine().requested.unseen = false;
    stop("stop");
    close_requests();
}

COSTATE_INLINE void Runner::close_requests() noexcept {
    // A wait that is frozen inside another resumable outlives its machine.
    if (machine().extras)
        end_abandoned({});
    // What it has kept has to wait for the end of its turn at another event.
    const bool has_kept = machine().extras && machine().extras->kept.first && !machine().is.paused;
    machine().requested.unseen = has_kept;
    machine().requested.retime = false;
    unfinished_ = false;
}

void Runner::finish_requests() noexcept {
    for (std::size_t timers_ended = scheduler_.woken == &machine() ? 1 : 0;; timers_ended = 0) {
        if (has_requests())
            apply_requests();
        if (!machine().requested.count_timers)
            break;
        machine().requested.count_timers = false;
        count_timers(timers_ended);
    }
    activation_.failure.reset();
    halts_ = 0;
}

/// Ends the children of `Resumable`s that were destroyed while awaited. Returns where to go on.
Runner::Next Runner::end_abandoned(Next next) noexcept {
    while (ResumableChild* child = find_abandoned(machine())) {
        ResumableCall& call = *child->waiter;
        if (frame_at(call).frozen) {
            // The wait may be inside another resumable, which an exit action can await or destroy.
            release_child(call);
            end_child(scheduler_, machine(), *child);
            continue;
        }

        const Node* above = next.node;
        while (above && above != &call)
            above = above->parent;
        if (above)
            rise(*next.node, call);
        cancel(scheduler_, machine(), call, {"stop"});
        call.progress = Progress::ready;
        if (above)
            next = ended(call);
        else
            unfinished_ = true;
        if (!next.node)
            cause_ = {type_of(call).name};
    }
    return next;
}

void Runner::apply_command(const Command& command) noexcept {
    if (command.stop_first)
        stop("stop");
    set_paused(command.paused);
    Frame& frame = *command.frame;
    // A machine that keeps restarting itself is a runaway too.
    if (!take_step(machine().root ? *machine().root : frame))
        return discard(scheduler_, command);
    if (command.pushed)
        return push(frame, *command.pushed);

    const auto check_references = [&] {
        check_successor(frame, *machine().root, false);
        for (const PushedState* pushed = machine().pushed(); pushed; pushed = pushed->below)
            check_successor(frame, *pushed->frame, false);
    };
    if (machine().root && !guarded(machine().root, check_references)) {
        discard(scheduler_, command);
        halt(nullptr, [] {});
        return;
    }
    keep_name(machine());
    replace_root(frame);
}

void Runner::start_first(Frame& state) noexcept {
    activation_.is_spawning = true;
    // It may have been made in a paused group.
    if (machine().wants_pause()) [[unlikely]]
        set_paused(true);
    machine().root = &state;
    machine().is.running = true;
    cause_ = {"spawn"};
    enter_root({});
}

void Runner::replace_root(Frame& state) noexcept {
    Departure from;
    if (machine().root) {
        const EndScope nested_ends;
        from = end_all("go");
    }
    machine().root = &state;
    machine().is.running = true;
    cause_ = {"go"};
    enter_root(from);
}

void Runner::push(Frame& state, PushedState& pushed) noexcept {
    Frame* below = std::exchange(machine().root, &state);
    machine().is.running = true;
    if (!below) {
        Arena::deallocate(&pushed);
    } else {
        Extras& extras = *machine().extras;
        extras.push(pushed, *below);
        // Had it not been held, it would have got these before the push.
        if (below->frozen)
            pushed.kept = std::exchange(extras.kept, {});
        freeze(scheduler_, machine(), *below);
        if (extras.pushes > scheduler_.limits.depth) {
            halt(*below, Runaway::pushing);
            return;
        }
    }
    cause_ = {"push"};
    enter_root({});
}

/// Starts or thaws the top state, or goes on with it. It takes the place of `from`, if any.
void Runner::enter_root(const Departure& from) noexcept {
    unfinished_ = false;
    if (machine().requested.unseen)
        destroy_erased();
    if (!machine().root)
        return notify_end(scheduler_, machine(), nullptr, from, cause_);
    Frame& root = *machine().root;
    if (!machine().name)
        machine().name = root.function;
    const auto runaway = machine().is.paused ? std::nullopt : find_runaway_call();
    if (machine().is.paused || runaway || (machine().requested.unseen && must_break_off())) {
        notify_end(scheduler_, machine(), nullptr, from, cause_);
        if (runaway)
            halt(root, *runaway);
        return;
    }
    top_ = &root;
    const Next next =
        root.progress == Progress::idle ? start(root, from) : Next{&root, Move::enter};
    if (next.move != Move::rest || machine().requested.unseen)
        run(next);
}

/// Brings back what the latest push froze, if anything.
bool Runner::pop_pushed() noexcept {
    PushedState* pushed = machine().pushed();
    if (!pushed)
        return false;
    machine().extras->pushed = pushed->below;
    --machine().extras->pushes;
    machine().root = pushed->frame;
    prepend_kept(machine().extras->kept, pushed->kept);
    unfinished_ = unfinished_ || pushed->kept.first;
    Arena::deallocate(pushed);
    return true;
}

void Runner::set_paused(bool paused) noexcept {
    const bool keeps = paused && machine().wanted_standstill() == Standstill::held;
    if (machine().is.keeping && !keeps)
        stop_keeping(scheduler_, machine(), machine().root);
    if (machine().is.paused != paused) {
        // It was waiting as the event that is being delivered came.
        if (keeps && has_offers_to_keep(machine())) {
            machine().page->to_offer &= ~bit(machine().slot);
            keep(scheduler_, machine(), *scheduler_.delivery.event);
        } else if (keeps) {
            note_offers(machine());
        }
        machine().is.paused = paused;
        if (paused && machine().root)
            suspend_waits(scheduler_, machine(), *machine().root);
        machine().extras->clock.set_stopped(scheduler_.instant, paused);
        unfinished_ = true;
    }
    if (keeps && !machine().is.keeping)
        start_keeping(scheduler_, machine());
    machine().is.keeping = keeps;
}

/// Sets the alarms of its timers anew, after its speed has changed.
void Runner::retime() noexcept {
    machine().requested.retime = false;
    const auto set_alarm = [this](Node& node) {
        if (Timer* timer = as_waiting_timer(node)) {
            withdraw_timer(scheduler_, *timer);
            enrol_timer(scheduler_, machine(), *timer);
        }
    };
    if (!guarded(machine().root, [&] { for_each_node(machine().root, set_alarm); }))
        stop_as_runaway();
}

/// Ends all that runs or is pushed. Observers are yet to be told of the last state, which it
/// returns.
COSTATE_INLINE Departure Runner::end_all(const char* cause) noexcept {
    Departure last;
    machine().is.ending = true;
    while (Frame* root = machine().root) {
        last = Departure{*root};
        if (awaits_leaf(*root) && root->child->progress == Progress::waiting) {
            withdraw(scheduler_, machine(), static_cast<Wait&>(*root->child));
            end_frame(scheduler_, machine(), *root);
        } else {
            cancel(scheduler_, machine(), *root, {cause});
        }
        if (machine().extras && pop_pushed())
            notify_end(scheduler_, machine(), nullptr, last, {cause});
    }
    while (Event* event = machine().extras ? take_kept(machine().extras->kept) : nullptr)
        discard(*event);
    machine().is.ending = false;
    return last;
}

void Runner::stop(const char* cause) noexcept {
    // It spans the observers too, since one may stop the next machine of a chain.
    const EndScope nested_ends;
    const Departure last = end_all(cause);
    machine().is.running = false;
    notify_end(scheduler_, machine(), nullptr, last, {cause});
}

void Runner::drop_commands() noexcept {
    while (const auto command = take_command(scheduler_, machine()))
        discard(scheduler_, *command);
}

/// Tidies up a machine that has stopped, and frees its slot if it is detached or being destroyed.
void Runner::put_to_rest(MachineData& machine) noexcept {
    // The runner that is destroying a roster's member still has that member's machine.
    if (!machine.page || (scheduler_.chores.erasures_wait && scheduler_.is_busy(machine)))
        return;
    if (!machine.requested.destroy && !machine.detached)
        return keep_name(machine);
    if (scheduler_.closed && !machine.detached)
        keep_name(machine);
    machine.requested.destroy = true;
    scheduler_.slots.remove(machine);
    if (machine.extras)
        retire_clock(scheduler_, machine);
    drop(machine);
}

} // namespace costate::detail
