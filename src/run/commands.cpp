// What a machine does when it is told to go, push, stop or pause, or has failed.

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"
#include "schedule/resumables.hpp"

#include <algorithm>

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

Command* take_command(SchedulerData& scheduler, const MachineData& machine) noexcept {
    return scheduler.commands.take(
        [&](const Command& command) { return command.machine == &machine; });
}

void discard(SchedulerData& scheduler, Command& command) noexcept {
    Frame& frame = *command.frame;
    Arena::deallocate(&command);
    destroy(scheduler, frame);
}

} // namespace

void request_run(SchedulerData& scheduler, MachineData& machine) noexcept {
    if (machine.slot == MachineData::no_slot)
        return;
    scheduler.interrupt(machine);
    if (!scheduler.is_busy(machine))
        const Runner runner{scheduler, machine};
}

/// Whether an interruption asks for anything: a `pause` that was undone, say, does not.
bool Runner::must_break_off() noexcept {
    machine_.interrupted = is_asked_to_end() || machine_.wants_pause() != machine_.frozen ||
                           has_command(scheduler_, machine_, [](const Command&) { return true; }) ||
                           find_abandoned(machine_);
    unfinished_ = unfinished_ || machine_.interrupted;
    return machine_.interrupted;
}

bool Runner::is_asked_to_end() const noexcept {
    return machine_.destroyed || machine_.stopping ||
           machine_.pending_fault != PendingFault::none ||
           has_command(scheduler_, machine_, [](const Command& command) {
               return command.verb != Label::push || command.stop_first;
           });
}

void Runner::apply_requests() noexcept {
    while (machine_.slot != MachineData::no_slot) {
        machine_.interrupted = false;
        if (machine_.pending_fault != PendingFault::none) {
            raise_pending_fault();
        } else if (machine_.destroyed) {
            // No state may start now: its owner has gone.
            drop_commands();
            stop(Label::stop);
            break;
        } else if (Command* command = take_command(scheduler_, machine_)) {
            apply_command(*command);
        } else if (machine_.stopping) {
            machine_.stopping = false;
            stop(Label::stop);
        } else if (machine_.wants_pause() != machine_.frozen) {
            set_frozen(!machine_.frozen);
        } else if (find_abandoned(machine_)) {
            end_abandoned({});
        } else if (unfinished_ && machine_.root && !machine_.frozen) {
            enter_root({});
        } else {
            break;
        }
    }
    // A wait that is frozen inside another resumable outlives its machine.
    end_abandoned({});
    machine_.interrupted = false;
    unfinished_ = false;
}

/// Ends the children of `Resumable`s that were destroyed while awaited. Returns where to go on.
Runner::Next Runner::end_abandoned(Next next) noexcept {
    while (ResumableChild* child = find_abandoned(machine_)) {
        ResumableCall& call = *child->waiter;
        if (frame_at(call).frozen) {
            // The wait may be inside another resumable, which an exit action can await or destroy.
            release_child(call);
            end_child(scheduler_, machine_, *child);
            continue;
        }

        const Node* above = next.node;
        while (above && above != &call)
            above = above->parent;
        if (above)
            rise(*next.node, call);
        cancel(scheduler_, machine_, call, {Label::stop});
        call.progress = Progress::ready;
        if (above)
            next = ended(call);
        else
            unfinished_ = true;
        if (!next.node)
            cause_ = {call.label};
    }
    return next;
}

/// A resumable child that is stopped in the middle of a step could not go on, so it is to end.
void Runner::abandon_around(Node* node) noexcept {
    for (; node; node = node->parent) {
        if (node->kind == NodeKind::resumable && static_cast<ResumableCall*>(node)->frame)
            static_cast<ResumableCall*>(node)->child->abandoned = true;
    }
}

void Runner::apply_command(Command& command) noexcept {
    if (command.stop_first)
        stop(Label::stop);
    set_frozen(command.paused);
    Frame& frame = *command.frame;
    const Label verb = command.verb;
    // A machine that keeps restarting itself is a runaway too.
    if (verb != Label::spawn && !take_step(machine_.root ? *machine_.root : frame))
        return discard(scheduler_, command);
    if (verb == Label::push)
        return push(command);

    const auto check_references = [&] {
        check_successor(frame, *machine_.root, false);
        const Command* layer = machine_.extras ? machine_.extras->pushed : nullptr;
        for (; layer; layer = layer->next)
            check_successor(frame, *layer->frame, false);
    };
    if (machine_.root && frame.keeps && !guarded(machine_.root, check_references)) {
        discard(scheduler_, command);
        halt(nullptr, [] {});
        return;
    }
    Arena::deallocate(&command);
    const Departure from = end_all(verb);
    machine_.root = &frame;
    machine_.running = true;
    cause_ = {verb};
    enter_root(from);
}

void Runner::push(Command& command) noexcept {
    Frame* below = std::exchange(machine_.root, command.frame);
    machine_.running = true;
    if (!below) {
        Arena::deallocate(&command);
    } else {
        freeze(scheduler_, machine_, *below);
        Extras& extras = *machine_.extras;
        command.frame = below;
        command.next = std::exchange(extras.pushed, &command);
        if (++extras.pushes > scheduler_.limits.depth) {
            halt(below, [&] { raise_pushed_too_deep(site_of(*below), scheduler_.limits.depth); });
            return;
        }
    }
    cause_ = {Label::push};
    enter_root({});
}

/// Starts or thaws the top state, or goes on with it. It takes the place of `from`, if any.
void Runner::enter_root(const Departure& from) noexcept {
    unfinished_ = false;
    Frame& root = *machine_.root;
    const bool overflowed = scheduler_.overflowed || CallScope::nesting(scheduler_) > deepest_calls;
    if (machine_.frozen || overflowed || (machine_.interrupted && must_break_off())) {
        notify_end(scheduler_, machine_, nullptr, from, cause_);
        if (overflowed && !machine_.frozen) {
            scheduler_.overflowed = true;
            halt(&root, [&] { raise_calls_too_deep(site_of(root)); });
        }
        return;
    }
    top_ = &root;
    run(root.progress == Progress::idle ? start(root, from) : Next{&root, Move::enter});
}

/// Brings back what the latest push froze, if anything.
bool Runner::pop_layer() noexcept {
    Command* layer = machine_.extras ? machine_.extras->pushed : nullptr;
    if (!layer)
        return false;
    machine_.extras->pushed = layer->next;
    --machine_.extras->pushes;
    machine_.root = layer->frame;
    Arena::deallocate(layer);
    return true;
}

void Runner::set_frozen(bool frozen) noexcept {
    if (machine_.frozen == frozen)
        return;
    machine_.frozen = frozen;
    if (frozen && machine_.root)
        freeze(scheduler_, machine_, *machine_.root);
    machine_.extras->clock.set_stopped(scheduler_.instant, frozen);
    unfinished_ = true;
}

/// Ends all that runs or is pushed. Observers are yet to be told of the last state, which it
/// returns.
Departure Runner::end_all(Label why) noexcept {
    Departure last;
    machine_.ending = true;
    while (machine_.root) {
        last = Departure{*machine_.root};
        cancel(scheduler_, machine_, *machine_.root, {why});
        if (pop_layer())
            notify_end(scheduler_, machine_, nullptr, last, {why});
    }
    machine_.ending = false;
    return last;
}

void Runner::stop(Label why) noexcept {
    const Departure last = end_all(why);
    machine_.running = false;
    notify_end(scheduler_, machine_, nullptr, last, {why});
}

void Runner::stop_with_fault() noexcept {
    if (machine_.pending_fault == PendingFault::none)
        stop_and_report();
    else
        stop_as_runaway();
}

void Runner::stop_and_report() noexcept {
    const Failure failure = *std::exchange(failure_, std::nullopt);
    stop(Label::fault);
    machine_.pending_fault = PendingFault::none;
    const Site& site = failure.site;
    scheduler_.hooks->report({failure.error, name_of(machine_), site.state, site.file, site.line},
                             machine_.id);
}

/// For a fault that also voids what has been asked of the machine.
void Runner::stop_as_runaway() noexcept {
    drop_commands();
    stop_and_report();
    // An error handler that restarts a runaway gets one try.
    if (++halts_ > 1)
        drop_commands();
}

void Runner::drop_commands() noexcept {
    while (Command* command = take_command(scheduler_, machine_))
        discard(scheduler_, *command);
}

void Runner::raise_pending_fault() noexcept {
    Frame* state = innermost_state(machine_);
    const Site site = site_of(machine_);
    halt(state, [&] {
        if (machine_.pending_fault == PendingFault::sent_too_much)
            raise_too_many_events(site, scheduler_.limits.events);
        raise(site, "its Machine was moved out of an object that its state refers to, as happens "
                    "when a std::vector grows, so that reference would dangle. Keep such objects "
                    "in a stable container (std::deque, std::list) or behind std::unique_ptr");
    });
}

bool Runner::step_near_limit(Frame& frame) noexcept {
    static_assert(std::tuple_size_v<decltype(Hooks::last_steps)> == steps_shown);
    const std::size_t limit = scheduler_.limits.instant_steps;
    auto& steps = scheduler_.hooks->last_steps;
    std::shift_left(steps.begin(), steps.end(), 1);
    steps.back() = site_of(frame);
    if (steps_ <= limit)
        return true;

    const std::span<const Site> taken = std::span{steps}.last(std::min(steps_, steps_shown));
    steps_ = 0;
    halt(&frame, [&] { raise_too_many_steps(taken, limit); });
    return false;
}

} // namespace costate::detail
