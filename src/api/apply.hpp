#pragma once

// How a public call has a machine act on what it has asked.

#include "base/ends.hpp"
#include "run/runner.hpp"

#include <concepts>
#include <exception>
#include <optional>

namespace costate::detail {

/// Leave to change the machine, unless it is empty or a load drops the call.
inline std::optional<Change> change_to(const MachineData* machine, Effect effect) noexcept {
    return machine ? Change::always(scheduler_of(machine)).unless_dropped(effect) : std::nullopt;
}

inline void apply(Change change, MachineData& machine) noexcept;

/// For an end or a hold, which a load needs too.
inline void apply_always(MachineData& machine) noexcept {
    apply(Change::always(scheduler_of(&machine)), machine);
}

/// Whether the code that is ending a hold is a machine's, which may take it again before it waits.
inline bool may_hold_again(const SchedulerData& scheduler) noexcept {
    return scheduler.is_in_machine() && scheduler.load_stage == LoadStage::none;
}

/// As `request_run`, unless ends are nested so deep that this one has to wait.
inline void run_or_postpone(const CallScope& scope, MachineData& machine) noexcept {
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
inline void apply(Change change, MachineData& machine) noexcept {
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

} // namespace costate::detail
