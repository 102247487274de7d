#include <costate/machine.hpp>

#include "api/apply.hpp"
#include "api/make_state.hpp"
#include "machine/frames.hpp"
#include "machine/qualified_names.hpp"
#include "machine/tree.hpp"
#include "schedule/clocks.hpp"
#include "schedule/loans.hpp"
#include "schedule/recorder.hpp"
#include "waits/stopwatch.hpp"

#include <costate/scheduler.hpp>
#include <costate/stopwatch.hpp>

#include <fmt/format.h>

#include <optional>

namespace costate {

using namespace detail;

namespace {

/// Either succeeds or changes nothing.
void queue_command(SchedulerData& scheduler, MachineData& machine, bool pushes,
                   Unique<Frame> frame) {
    auto& command = make_in<Command>(scheduler);
    const auto make_room_for_push = [&] {
        machine.need_extras();
        command.pushed = &make_in<PushedState>(scheduler);
    };
    if (pushes)
        undo_on_failure(make_room_for_push, [&] { Arena::deallocate(&command); });
    adopt(scheduler, *frame);
    command.machine = &machine;
    command.frame = frame.release();
    command.stop_first = machine.requested.stop;
    command.paused = machine.wants_pause();
    machine.requested.stop = false;
    scheduler.commands.push(command);
}

void start(MachineData* machine, bool pushes, StateFactory factory) {
    const SkippedScope skipped{Skipped::go};
    const std::string_view call = pushes ? "push" : "go";
    SchedulerData* owner = machine ? &scheduler_of(machine) : current_scheduler();
    const auto change = owner ? Change::begin(*owner, Effect::starts) : std::nullopt;
    if (owner && !change) [[unlikely]]
        return;
    if (!machine) {
        // A machine that was destroyed from its own code, or whose owner has moved, runs its exit
        // actions after the fact.
        const MachineData* caller = owner ? owner->current_machine() : nullptr;
        if (caller && caller->is.ending &&
            (caller->requested.destroy || caller->pending_fault == PendingFault::owner_moved))
            return;
        refuse(std::string{call} + " was called on an empty Machine. Assign it the result of "
                                   "Scheduler::spawn first, or make it as Machine{scheduler}");
    }
    if (!change || (owner->closed && owner->calls == 0)) {
        refuse(std::string{call} + " was called on a Machine whose Scheduler has been destroyed. "
                                   "Keep the Scheduler alive for as long as its machines run");
    }
    apply_and_rethrow(*change, *machine, [&](const CallScope&) {
        Unique<Frame> frame = make_top_frame(factory, call);
        if (machine->requested.destroy)
            return;
        if (!pushes && machine->extras)
            machine->extras->ended_loan = nullptr;
        if (note_loans(*owner, *machine, *frame))
            queue_command(*owner, *machine, pushes, std::move(frame));
        else
            machine->pending_fault = PendingFault::loan_ended;
    });
}

template <std::predicate<const Frame&> Matches>
bool has_state(const MachineData* machine, Matches matches) {
    const auto is_it = [&](Node& node) {
        return node.kind == NodeKind::state && (node.progress != Progress::idle || !node.parent) &&
               matches(static_cast<Frame&>(node));
    };
    return answer(Query::is_in, {machine},
                  [&] { return machine && find_node(machine->root, is_it); });
}

COSTATE_HOLDS_RUNNER void run_time_ahead(MachineData& machine, Duration limit) {
    const auto change = Change::begin(scheduler_of(&machine), Effect::starts);
    if (!change)
        return;
    if (scheduler_of(&machine).is_busy(machine)) {
        refuse(
            "fast_forward was called from the machine's own code. Call it from another machine or "
            "from the game loop, or through Scheduler::defer");
    }
    apply_and_rethrow(*change, machine, [&](const CallScope& scope) {
        need_own_clock(machine);
        Runner{scope, machine}.fast_forward(limit);
    });
}

} // namespace

bool detail::is_running(const MachineData* machine) noexcept {
    return machine && machine->is.running;
}

MachineData* detail::lasting_target(MachineData* machine) noexcept {
    RecordedBody* body = recorded_body();
    if (!body || (machine && &scheduler_of(machine) != &body->scheduler)) [[likely]]
        return machine;
    const std::uint64_t own = machine ? machine->id : 0;
    const std::uint64_t id = answer(Query::target, {machine}, [own] { return own; });
    return id == own ? machine : body->find_machine(id);
}

bool Machine::running() const noexcept {
    return answer(Query::running, {target()}, [this] { return is_running(target()); });
}

std::string_view Machine::name() const noexcept {
    return answer(Query::name, {target()}, [this] { return target() ? name_of(*target()) : ""; });
}

std::uint64_t Machine::id() const noexcept {
    return answer(Query::id, {target()}, [this] { return target() ? target()->id : 0; });
}

std::string_view Machine::state() const noexcept {
    return answer(Query::state, {target()}, [this] {
        const Frame* frame = target() ? innermost_state(*target()) : nullptr;
        return frame ? plain_name(frame->function) : "";
    });
}

Duration Machine::time_in_state() const noexcept {
    return answer(Query::time_in_state, {target()}, [this] {
        const Frame* frame = target() ? innermost_state(*target()) : nullptr;
        return frame ? time_in(*target(), *frame) : Duration::zero();
    });
}

bool Machine::is_in(std::string_view state) const noexcept {
    return has_state(target(), [state](const Frame& frame) { return is_named(frame, state); });
}

bool Machine::is_in_function(const char* signature, TypeKey parameters, bool is_member) const {
    return has_state(target(), [&](const Frame& frame) {
        if (TypeKey{frame.borrows->parameters} != parameters ||
            !is_of_function(frame, template_argument(signature)))
            return false;
        if (may_have_twins(frame, is_member))
            refuse(fmt::format("is_in<{0}>() cannot tell the instances of a template apart. Ask "
                               "is_in(\"{0}\") for any of them, or give each a state function "
                               "of its own",
                               plain_name(frame.function)));
        return true;
    });
}

void Machine::start_instead(StateFactory factory) {
    start(target(), false, factory);
}

void Machine::start_above(StateFactory factory) {
    start(target(), true, factory);
}

void Machine::stop() noexcept {
    const SkippedScope skipped{Skipped::stop};
    if (const auto change = change_to(target(), Effect::alters)) {
        target()->requested.stop = true;
        apply(*change, *target());
    }
}

void Machine::pause() {
    if (const auto change = change_to(target(), Effect::alters)) {
        need_own_clock(*target());
        target()->requested.pause = true;
        apply(*change, *target());
    }
}

void Machine::resume() {
    const SkippedScope skipped{Skipped::resume};
    if (const auto change =
            target() ? Change::begin(scheduler_of(target()), Effect::alters) : std::nullopt)
        apply_and_rethrow(*change, *target(),
                          [this](const CallScope&) { target()->requested.pause = false; });
}

bool Machine::paused() const noexcept {
    return answer(Query::paused, {target()},
                  [this] { return target() && target()->wants_pause(); });
}

Hold Machine::hold() {
    MachineData* machine = lasting_target(target());
    if (!machine)
        return {};
    ++need_own_clock(*machine).holds;
    Hold hold{share(machine)};
    apply_always(*machine);
    return hold;
}

void Machine::set_speed(double speed) {
    check_speed(speed);
    if (const auto change = change_to(target(), Effect::alters)) {
        need_own_clock(*target()).own_speed = speed;
        update_clock(*target());
        apply(*change, *target());
    }
}

bool Machine::run_ahead(RawDuration limit) {
    const SkippedScope skipped{Skipped::resume};
    if (limit.clamped() == RawDuration::not_a_number)
        refuse("fast_forward was given a limit that is not a number (NaN). Check the arithmetic "
               "that gives it");
    // Its states may destroy this `Machine`.
    const MachinePin machine{share(target())};
    return answer(Query::fast_forward, {target()}, [&] {
        if (is_running(machine.get()) && !machine->wants_pause())
            run_time_ahead(*machine, limit.clamped());
        return !is_running(machine.get());
    });
}

double Machine::speed() const noexcept {
    return answer(Query::speed, {target()}, [this] {
        return target() && target()->extras ? target()->extras->own_speed : 1;
    });
}

Stopwatch Machine::stopwatch() const {
    return answer(Query::stopwatch, {target()}, [this] {
        if (!target()) {
            refuse("stopwatch was called on an empty Machine, which has no time. Make it as "
                   "Machine{scheduler}");
        }
        return start_stopwatch(*target());
    });
}

bool skipping() noexcept {
    return answer(Query::skipping, {},
                  [] { return current_scheduler() && current_scheduler()->skips > 0; });
}

Hold& Hold::operator=(Hold&& other) noexcept {
    Hold old{std::move(other)};
    std::swap(machine_, old.machine_);
    std::swap(group_, old.group_);
    return *this;
}

Hold::~Hold() {
    if (!machine_.get())
        return;
    MachinePin machine{share(machine_.get())};
    --machine->extras->holds;
    while (machine->extras->heir) {
        Extras& extras = *machine->extras;
        machine =
            MachinePin{extras.holds > 0 ? share(extras.heir) : std::exchange(extras.heir, nullptr)};
        --machine->extras->holds;
    }
    SchedulerData& scheduler = Change::always(scheduler_of(machine.get())).scheduler();
    if (may_hold_again(scheduler))
        run_as_chore(scheduler, *machine);
    else
        apply_always(*machine);
}

} // namespace costate
