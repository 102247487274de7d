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
bool has_command(const Core& core, const Record& record, Predicate matches) noexcept {
    for (const Command* command = core.commands.first; command; command = command->next) {
        if (command->machine == &record && matches(*command))
            return true;
    }
    return false;
}

Command* take_command(Core& core, const Record& record) noexcept {
    return core.commands.take([&](const Command& command) { return command.machine == &record; });
}

void discard(Core& core, Command& command) noexcept {
    Frame& frame = *command.frame;
    Arena::deallocate(&command);
    destroy(core, frame);
}

} // namespace

void attend(Core& core, Record& record) noexcept {
    if (record.slot == Record::no_slot)
        return;
    core.interrupt(record);
    if (!core.is_busy(record))
        const Runner runner{core, record};
}

/// Whether an interruption asks for anything: a `pause` that was undone, say, does not.
bool Runner::must_break_off() noexcept {
    record_.interrupted = is_asked_to_end() || record_.wants_pause() != record_.frozen ||
                          has_command(core_, record_, [](const Command&) { return true; }) ||
                          find_abandoned(record_);
    unfinished_ = unfinished_ || record_.interrupted;
    return record_.interrupted;
}

bool Runner::is_asked_to_end() const noexcept {
    return record_.destroyed || record_.stopping || record_.doom != Doom::none ||
           has_command(core_, record_, [](const Command& command) {
               return command.verb != Label::push || command.stop_first;
           });
}

void Runner::settle() noexcept {
    while (record_.slot != Record::no_slot) {
        record_.interrupted = false;
        if (record_.doom != Doom::none) {
            meet_doom();
        } else if (record_.destroyed) {
            // No state may start now: its owner has gone.
            drop_commands();
            stop(Label::stop);
            break;
        } else if (Command* command = take_command(core_, record_)) {
            obey(*command);
        } else if (record_.stopping) {
            record_.stopping = false;
            stop(Label::stop);
        } else if (record_.wants_pause() != record_.frozen) {
            set_frozen(!record_.frozen);
        } else if (find_abandoned(record_)) {
            end_abandoned({});
        } else if (unfinished_ && record_.root && !record_.frozen) {
            enter_root({});
        } else {
            break;
        }
    }
    // A wait that is frozen inside another resumable outlives its machine.
    end_abandoned({});
    record_.interrupted = false;
    unfinished_ = false;
}

/// Ends the children of `Resumable`s that were destroyed while awaited. Returns where to go on.
Runner::Next Runner::end_abandoned(Next next) noexcept {
    while (Body* body = find_abandoned(record_)) {
        ResumableCall& call = *body->waiter;
        if (frame_at(call).frozen) {
            // The wait may be inside another resumable, which an exit action can await or destroy.
            let_go(call);
            end_child(core_, record_, *body);
            continue;
        }

        const Node* above = next.node;
        while (above && above != &call)
            above = above->parent;
        if (above)
            rise(*next.node, call);
        cancel(core_, record_, call, {Label::stop});
        call.status = Status::ready;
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
        if (node->kind == Kind::resumable && static_cast<ResumableCall*>(node)->frame)
            static_cast<ResumableCall*>(node)->body->abandoned = true;
    }
}

void Runner::obey(Command& command) noexcept {
    if (command.stop_first)
        stop(Label::stop);
    set_frozen(command.paused);
    Frame& frame = *command.frame;
    const Label verb = command.verb;
    // A machine that keeps restarting itself is a runaway too.
    if (verb != Label::spawn && !take_step(record_.root ? *record_.root : frame))
        return discard(core_, command);
    if (verb == Label::push)
        return push(command);

    const auto check_references = [&] {
        check_successor(frame, *record_.root, false);
        const Command* layer = record_.extras ? record_.extras->pushed : nullptr;
        for (; layer; layer = layer->next)
            check_successor(frame, *layer->frame, false);
    };
    if (record_.root && frame.keeps && !guarded(record_.root, check_references)) {
        discard(core_, command);
        halt(nullptr, [] {});
        return;
    }
    Arena::deallocate(&command);
    const Departure from = end_all(verb);
    record_.root = &frame;
    record_.running = true;
    cause_ = {verb};
    enter_root(from);
}

void Runner::push(Command& command) noexcept {
    Frame* below = std::exchange(record_.root, command.frame);
    record_.running = true;
    if (!below) {
        Arena::deallocate(&command);
    } else {
        freeze(core_, record_, *below);
        Extras& extras = *record_.extras;
        command.frame = below;
        command.next = std::exchange(extras.pushed, &command);
        if (++extras.pushes > core_.limits.depth) {
            halt(below, [&] { raise_pushed_too_deep(site_of(*below), core_.limits.depth); });
            return;
        }
    }
    cause_ = {Label::push};
    enter_root({});
}

/// Starts or thaws the top state, or goes on with it. It takes the place of `from`, if any.
void Runner::enter_root(const Departure& from) noexcept {
    unfinished_ = false;
    Frame& root = *record_.root;
    const bool overflowed = core_.overflowed || Entry::nesting(core_) > deepest_calls;
    if (record_.frozen || overflowed || (record_.interrupted && must_break_off())) {
        notify_end(core_, record_, nullptr, from, cause_);
        if (overflowed && !record_.frozen) {
            core_.overflowed = true;
            halt(&root, [&] { raise_calls_too_deep(site_of(root)); });
        }
        return;
    }
    top_ = &root;
    run(root.status == Status::idle ? start(root, from) : Next{&root, Move::enter});
}

/// Brings back what the latest push froze, if anything.
bool Runner::pop_layer() noexcept {
    Command* layer = record_.extras ? record_.extras->pushed : nullptr;
    if (!layer)
        return false;
    record_.extras->pushed = layer->next;
    --record_.extras->pushes;
    record_.root = layer->frame;
    Arena::deallocate(layer);
    return true;
}

void Runner::set_frozen(bool frozen) noexcept {
    if (record_.frozen == frozen)
        return;
    record_.frozen = frozen;
    if (frozen && record_.root)
        freeze(core_, record_, *record_.root);
    record_.extras->clock.set_stopped(core_.instant, frozen);
    unfinished_ = true;
}

/// Ends all that runs or is pushed. Observers are yet to be told of the last state, which it
/// returns.
Departure Runner::end_all(Label why) noexcept {
    Departure last;
    record_.ending = true;
    while (record_.root) {
        last = Departure{*record_.root};
        cancel(core_, record_, *record_.root, {why});
        if (pop_layer())
            notify_end(core_, record_, nullptr, last, {why});
    }
    record_.ending = false;
    return last;
}

void Runner::stop(Label why) noexcept {
    const Departure last = end_all(why);
    record_.running = false;
    notify_end(core_, record_, nullptr, last, {why});
}

void Runner::stop_with_fault() noexcept {
    if (record_.doom == Doom::none)
        stop_and_report();
    else
        stop_as_runaway();
}

void Runner::stop_and_report() noexcept {
    const Failure failure = *std::exchange(failure_, std::nullopt);
    stop(Label::fault);
    record_.doom = Doom::none;
    const Site& site = failure.site;
    core_.hooks->report({failure.error, name_of(record_), site.state, site.file, site.line},
                        record_.id);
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
    while (Command* command = take_command(core_, record_))
        discard(core_, *command);
}

void Runner::meet_doom() noexcept {
    Frame* state = innermost_state(record_);
    const Site site = site_of(record_);
    halt(state, [&] {
        if (record_.doom == Doom::sent_too_much)
            raise_too_many_events(site, core_.limits.events);
        raise(site, "its Machine was moved out of an object that its state refers to, as happens "
                    "when a std::vector grows, so that reference would dangle. Keep such objects "
                    "in a stable container (std::deque, std::list) or behind std::unique_ptr");
    });
}

bool Runner::step_near_limit(Frame& frame) noexcept {
    static_assert(std::tuple_size_v<decltype(Hooks::last_steps)> == steps_shown);
    const std::size_t limit = core_.limits.instant_steps;
    auto& steps = core_.hooks->last_steps;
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
