// How a `Machine` comes to own a machine, and gives it up.

#include <costate/machine.hpp>

#include "api/apply.hpp"
#include "api/make_machine.hpp"
#include "api/moved_machines.hpp"
#include "machine/lifetimes.hpp"
#include "memory/handles.hpp"

#include <costate/scheduler.hpp>

#include <optional>

namespace costate {

using namespace detail;

namespace {

void count(MachineData& machine, void* handle) noexcept {
    machine.handle_in_arena = count_handle(&machine, ValueKind::machine, handle);
}

/// Takes the machine out of the `Machine` at `handle`, which must have one, with its share.
MachineData& take_out(void*& slot, const void* handle) noexcept {
    MachineData& machine = *static_cast<MachineData*>(std::exchange(slot, nullptr));
    uncount_handle(&machine, ValueKind::machine, handle, machine.handle_in_arena);
    return machine;
}

/// A load decides at its end which machines have an owner, so until then a handle only lets go.
COSTATE_INLINE void let_go_during_load(void*& slot, const void* handle) noexcept {
    if (machine_in(slot) && !change_to(machine_in(slot), Effect::disowns)) [[unlikely]]
        drop(take_out(slot, handle));
}

class HandleInUse;
constinit thread_local HandleInUse* handles_in_use = nullptr;

/// The slot of a `Machine` whose call runs exit actions, which may destroy that `Machine`.
class HandleInUse {
public:
    HandleInUse(void*& slot, void* address) noexcept
        : slot_(&slot), address_(address), outer_(handles_in_use) {
        handles_in_use = this;
    }
    HandleInUse(const HandleInUse&) = delete;
    HandleInUse& operator=(const HandleInUse&) = delete;
    ~HandleInUse() { handles_in_use = outer_; }

    static void note_destroyed(void*& slot) noexcept {
        for (HandleInUse* each = handles_in_use; each; each = each->outer_) {
            if (each->slot_ == &slot)
                each->slot_ = nullptr;
        }
    }

    /// Destroys the slot's machine and gives it `next`. The slot keeps the old machine while its
    /// exit actions run, since they may use it or assign to it.
    COSTATE_INLINE void replace(MachineData* next) noexcept {
        std::optional<CallScope> scope;
        if (machine())
            scope.emplace(Change::always(scheduler_of(machine()))).count_as_end();
        while (MachineData* old = machine()) {
            share(old)->requested.destroy = true;
            if (scope && &scheduler_of(old) == &scope->scheduler()) [[likely]]
                run_or_postpone(*scope, *old);
            else
                apply_always(*old);
            if (machine() == old)
                drop(take_out(*slot_, address_));
            drop(*old);
        }
        if (next)
            count(*next, address_);
        if (slot_) {
            take_trace(*slot_, address_);
            *slot_ = next;
        } else if (void* orphan = next) {
            end_orphan(orphan);
        }
    }

private:
    COSTATE_RARE void end_orphan(void* orphan) noexcept {
        HandleInUse{orphan, address_}.replace(nullptr);
    }

    [[nodiscard]] MachineData* machine() const noexcept {
        return slot_ ? machine_in(*slot_) : nullptr;
    }

    void** slot_;
    /// Of the `Machine`.
    void* address_;
    HandleInUse* outer_;
};

COSTATE_RARE void move_carefully(void*& from_slot, void* from, void*& to_slot, void* to) noexcept {
    if (!machine_in(from_slot) && handle_observer)
        handle_observer->note_empty_machine_moved(from, to);
    if (!machine_in(from_slot) || is_reserved_by_load(from))
        return;
    MachineData& machine = take_out(from_slot, from);
    to_slot = &machine;
    count(machine, to);
    if (void* trace = note_move(machine, from, to))
        from_slot = trace;
}

COSTATE_RARE void end_handle(void*& slot, void* handle) noexcept {
    const SkippedScope skipped{Skipped::end, slot != nullptr};
    if (handle_observer) [[unlikely]]
        handle_observer->note_machine_ended(handle);
    let_go_during_load(slot, handle);
    // The exit actions of a machine that had left may assign to this one.
    while (slot) {
        if (machine_in(slot))
            HandleInUse{slot, handle}.replace(nullptr);
        else
            check_destroyed(*take_trace(slot, handle), handle);
    }
    HandleInUse::note_destroyed(slot);
}

} // namespace

Machine::Machine(MachineData* shared) noexcept : slot_(shared) {
    count(*shared, this);
}

Machine::Machine(Scheduler& scheduler, std::string_view name) {
    const SkippedScope skipped{Skipped::spawn, false};
    const auto change = Change::begin(*Access::target(scheduler), Effect::starts);
    if (!change) {
        recall_machine(*this);
        return;
    }
    slot_ = make_machine(*change, name).release();
    count(*target(), this);
    note_made(ValueKind::machine, slot_, this);
}

Machine::Machine(Machine&& other) noexcept {
    const MachineData* machine = other.target();
    // Its two counts would cancel out.
    if (machine && !machine->handle_in_arena && is_only_counted(machine) &&
        is_sure_to_keep_owner(*machine, &other, this)) [[likely]]
        slot_ = std::exchange(other.slot_, nullptr);
    else
        move_carefully(other.slot_, &other, slot_, this);
}

Machine& Machine::operator=(Machine&& other) noexcept {
    const SkippedScope skipped{Skipped::end, slot_ != nullptr};
    if (this == &other || (!other.target() && is_replaying()) || is_reserved_by_load(this) ||
        is_reserved_by_load(&other))
        return *this;
    let_go_during_load(slot_, this);
    const MachinePin departed = take_trace(slot_, this);
    HandleInUse handle{slot_, this};
    MachineData* machine = other.target() ? &take_out(other.slot_, &other) : nullptr;
    if (void* trace = machine ? note_move(*machine, &other, this) : nullptr)
        other.slot_ = trace;
    if (departed.get())
        check_replaced(*departed, this, machine, &other);
    handle.replace(machine);
    return *this;
}

Machine::~Machine() {
    if (slot_ || innermost_body || handle_observer || handles_in_use)
        end_handle(slot_, this);
}

void Machine::detach() noexcept {
    const auto change = change_to(target(), Effect::disowns);
    if (!change)
        return;
    const MachinePin machine{&take_out(slot_, this)};
    machine->detached = true;
    if (change->scheduler().stops_detached)
        machine->requested.destroy = true;
    if (!machine->is.running || machine->requested.destroy)
        apply(*change, *machine);
}

} // namespace costate
