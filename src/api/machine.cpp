#include <costate/machine.hpp>

#include "api/make_machine.hpp"
#include "api/make_state.hpp"
#include "api/moved_machines.hpp"
#include "base/ends.hpp"
#include "machine/frames.hpp"
#include "machine/qualified_names.hpp"
#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/clocks.hpp"

#include <costate/scheduler.hpp>
#include <costate/stopwatch.hpp>

#include <algorithm>
#include <optional>

namespace costate {

using namespace detail;

namespace {

/// Leave to change the machine, unless it is empty or a load drops the call.
std::optional<Change> change_to(const MachineData* machine, Effect effect) noexcept {
    return machine ? Change::always(scheduler_of(machine)).unless_dropped(effect) : std::nullopt;
}

void apply(Change change, MachineData& machine) noexcept;

/// For an end or a hold, which a load needs too.
void apply_always(MachineData& machine) noexcept {
    apply(Change::always(scheduler_of(&machine)), machine);
}

/// As `request_run`, unless ends are nested so deep that this one has to wait.
void run_or_postpone(const CallScope& scope, MachineData& machine) noexcept {
    constexpr auto apply_later = [](void* shared) {
        const MachinePin pin{static_cast<MachineData*>(shared)};
        apply_always(*pin);
    };
    if (!scope.scheduler().is_busy(machine) && EndScope::postpones(apply_later, &machine))
        share(&machine);
    else
        request_run(scope, machine);
}

/// Has the machine act on what has been asked of it. Its faults wait for the next tick.
void apply(Change change, MachineData& machine) noexcept {
    CallScope scope{change};
    if (machine.requested.stop || machine.requested.destroy)
        scope.count_as_end();
    run_or_postpone(scope, machine);
}

/// Does what may run the machine's code, and rethrows the machine's own fault.
template <std::invocable<const CallScope&> Action>
void apply_and_rethrow(Change change, MachineData& machine, Action action) {
    std::exception_ptr fault;
    {
        CallScope scope{change};
        const MachinePin pin{share(&machine)};
        scope.catch_own(machine, fault);
        action(scope);
        run_or_postpone(scope, machine);
    }
    if (fault)
        std::rethrow_exception(fault);
}

/// Either succeeds or changes nothing.
void queue_command(SchedulerData& scheduler, MachineData& machine, bool pushes,
                   Owned<Frame> frame) {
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
    const std::string_view call = pushes ? "push" : "go";
    SchedulerData* owner = machine ? &scheduler_of(machine) : current_scheduler();
    const auto change = owner ? Change::begin(*owner, Effect::starts) : std::nullopt;
    if (owner && !change) [[unlikely]]
        return;
    if (!machine) {
        // A machine that was destroyed from its own code runs its exit actions after the fact.
        const MachineData* caller = owner ? owner->current_machine() : nullptr;
        if (caller && caller->is.ending && caller->requested.destroy)
            return;
        refuse(std::string{call} + " was called on an empty Machine. Assign it the result of "
                                   "Scheduler::spawn first, or make it as Machine{scheduler}");
    }
    if (!change || (owner->closed && owner->calls == 0)) {
        refuse(std::string{call} + " was called on a Machine whose Scheduler has been destroyed. "
                                   "Keep the Scheduler alive for as long as its machines run");
    }
    apply_and_rethrow(*change, *machine, [&](const CallScope&) {
        Owned<Frame> frame = make_frame(factory, call);
        if (machine->is.ending || machine->requested.destroy)
            return;
        queue_command(*owner, *machine, pushes, std::move(frame));
    });
}

void run_time_ahead(MachineData& machine, Duration limit) {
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

void count(MachineData& machine, void* handle) noexcept {
    machine.handle_in_arena = count_handle(&machine, ValueKind::machine, handle);
}

/// `handle` is the address of its `Machine`.
void uncount(const MachineData& machine, const void* handle) noexcept {
    uncount_handle(&machine, ValueKind::machine, handle, machine.handle_in_arena);
}

/// A load decides at its end which machines have an owner, so until then a handle only lets go.
void let_go_during_load(MachineData*& machine, const void* handle) noexcept {
    if (!machine || change_to(machine, Effect::disowns)) [[likely]]
        return;
    uncount(*machine, handle);
    forget_move(*machine);
    drop(*std::exchange(machine, nullptr));
}

class HandleInUse;
constinit thread_local HandleInUse* handles_in_use = nullptr;

/// The handle of a `Machine` whose call runs exit actions, which may destroy that `Machine`.
class HandleInUse {
public:
    HandleInUse(MachineData*& handle, void* address) noexcept
        : handle_(&handle), address_(address), outer_(handles_in_use) {
        handles_in_use = this;
    }
    HandleInUse(const HandleInUse&) = delete;
    HandleInUse& operator=(const HandleInUse&) = delete;
    ~HandleInUse() { handles_in_use = outer_; }

    static void note_destroyed(MachineData*& handle) noexcept {
        for (HandleInUse* each = handles_in_use; each; each = each->outer_) {
            if (each->handle_ == &handle)
                each->handle_ = nullptr;
        }
    }

    /// Destroys the handle's machine and gives it `next`. The handle keeps the old machine while
    /// its exit actions run, since they may use it or assign to it.
    void replace(MachineData* next) noexcept {
        std::optional<CallScope> scope;
        if (machine())
            scope.emplace(Change::always(scheduler_of(machine()))).count_as_end();
        while (MachineData* old = machine()) {
            const MachinePin pin{share(old)};
            old->requested.destroy = true;
            apply_always(*old);
            if (machine() == old) {
                uncount(*old, address_);
                forget_move(*old);
                drop(*std::exchange(*handle_, nullptr));
            }
        }
        if (next)
            count(*next, address_);
        if (handle_)
            *handle_ = next;
        else if (next)
            HandleInUse{next, address_}.replace(nullptr);
    }

private:
    [[nodiscard]] MachineData* machine() const noexcept { return handle_ ? *handle_ : nullptr; }

    MachineData** handle_;
    /// Of the `Machine`.
    void* address_;
    HandleInUse* outer_;
};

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

Machine::Machine(MachineData* shared) noexcept : machine_(shared) {
    count(*machine_, this);
}

Machine::Machine(Scheduler& scheduler, std::string_view name) {
    const auto change = Change::begin(*Access::target(scheduler), Effect::starts);
    if (!change) {
        *this = recalled_machine();
        return;
    }
    machine_ = make_machine(*change, name).release();
    count(*machine_, this);
    note_made(ValueKind::machine, machine_, this);
}

Machine::Machine(Machine&& other) noexcept {
    if (!other.machine_ || is_reserved_by_load(&other))
        return;
    machine_ = std::exchange(other.machine_, nullptr);
    uncount(*machine_, &other);
    count(*machine_, this);
    if (machine_->checked)
        check_move(*machine_, &other, this);
}

Machine& Machine::operator=(Machine&& other) noexcept {
    if (this == &other || (!other.machine_ && is_replaying()) || is_reserved_by_load(this) ||
        is_reserved_by_load(&other))
        return *this;
    let_go_during_load(machine_, this);
    HandleInUse handle{machine_, this};
    MachineData* machine = std::exchange(other.machine_, nullptr);
    if (machine)
        uncount(*machine, &other);
    if (machine && machine->checked)
        check_move(*machine, &other, this);
    handle.replace(machine);
    return *this;
}

Machine::~Machine() {
    if (handle_observer) [[unlikely]]
        handle_observer->note_machine_ended(this);
    let_go_during_load(machine_, this);
    if (machine_)
        HandleInUse{machine_, this}.replace(nullptr);
    stop_machines_moved_from(this);
    HandleInUse::note_destroyed(machine_);
}

bool Machine::running() const noexcept {
    return answer(Query::running, {machine_}, [this] { return is_running(machine_); });
}

std::string_view Machine::name() const noexcept {
    return answer(Query::name, {machine_}, [this] { return machine_ ? name_of(*machine_) : ""; });
}

std::uint64_t Machine::id() const noexcept {
    return answer(Query::id, {machine_}, [this] { return machine_ ? machine_->id : 0; });
}

std::string_view Machine::state() const noexcept {
    return answer(Query::state, {machine_}, [this] {
        const Frame* frame = machine_ ? innermost_state(*machine_) : nullptr;
        return frame ? plain_name(frame->function) : "";
    });
}

Duration Machine::time_in_state() const noexcept {
    return answer(Query::time_in_state, {machine_}, [this] {
        const Frame* frame = machine_ ? innermost_state(*machine_) : nullptr;
        return frame ? time_in(*machine_, *frame) : Duration::zero();
    });
}

bool Machine::is_in(std::string_view state) const noexcept {
    const auto matches = [state](Node& node) {
        if (node.kind != NodeKind::state || (node.progress == Progress::idle && node.parent))
            return false;
        const auto& frame = static_cast<Frame&>(node);
        return is_named(frame, state);
    };
    return answer(Query::is_in, {machine_},
                  [&] { return machine_ && find_node(machine_->root, matches); });
}

void Machine::start_instead(StateFactory factory) {
    start(machine_, false, factory);
}

void Machine::start_above(StateFactory factory) {
    start(machine_, true, factory);
}

void Machine::stop() noexcept {
    if (const auto change = change_to(machine_, Effect::alters)) {
        machine_->requested.stop = true;
        apply(*change, *machine_);
    }
}

void Machine::detach() noexcept {
    const auto change = change_to(machine_, Effect::disowns);
    if (!change)
        return;
    const MachinePin machine{std::exchange(machine_, nullptr)};
    uncount(*machine, this);
    forget_move(*machine);
    machine->detached = true;
    if (scheduler_of(machine.get()).stops_detached)
        machine->requested.destroy = true;
    if (!machine->is.running || machine->requested.destroy)
        apply(*change, *machine);
}

void Machine::pause() {
    if (const auto change = change_to(machine_, Effect::alters)) {
        need_own_clock(*machine_);
        machine_->requested.pause = true;
        apply(*change, *machine_);
    }
}

void Machine::resume() {
    if (const auto change =
            machine_ ? Change::begin(scheduler_of(machine_), Effect::alters) : std::nullopt)
        apply_and_rethrow(*change, *machine_,
                          [this](const CallScope&) { machine_->requested.pause = false; });
}

bool Machine::paused() const noexcept {
    return answer(Query::paused, {machine_},
                  [this] { return machine_ && machine_->wants_pause(); });
}

Hold Machine::hold() {
    MachineData* machine = lasting_target(machine_);
    if (!machine)
        return {};
    ++need_own_clock(*machine).holds;
    Hold hold{share(machine)};
    apply_always(*machine);
    return hold;
}

void Machine::set_speed(double speed) {
    check_speed(speed);
    if (const auto change = change_to(machine_, Effect::alters)) {
        need_own_clock(*machine_).own_speed = speed;
        update_clock(*machine_);
        apply(*change, *machine_);
    }
}

bool Machine::run_ahead(RawDuration limit) {
    if (limit.clamped() == RawDuration::not_a_number)
        refuse("fast_forward was given a limit that is not a number (NaN). Check the arithmetic "
               "that gives it");
    // Its states may destroy this `Machine`.
    const MachinePin machine{share(machine_)};
    return answer(Query::fast_forward, {machine_}, [&] {
        if (is_running(machine.get()) && !machine->wants_pause())
            run_time_ahead(*machine, limit.clamped());
        return !is_running(machine.get());
    });
}

double Machine::speed() const noexcept {
    return answer(Query::speed, {machine_}, [this] {
        return machine_ && machine_->extras ? machine_->extras->own_speed : 1;
    });
}

Hold& Hold::operator=(Hold&& other) noexcept {
    Hold old{std::move(other)};
    std::swap(machine_, old.machine_);
    std::swap(group_, old.group_);
    return *this;
}

Hold::~Hold() {
    if (MachineData* machine = machine_.get()) {
        --machine->extras->holds;
        apply_always(*machine);
    }
}

Duration Stopwatch::elapsed() const noexcept {
    const MachineData* machine = machine_.get();
    return answer(Query::elapsed, {machine}, [&] {
        if (!machine)
            return Duration::max();
        return std::max(reading(scheduler_of(machine), *machine) - start_, Duration::zero());
    });
}

} // namespace costate
