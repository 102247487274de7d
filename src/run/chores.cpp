// Running a machine for a request, and what has to wait until no machine's code is running.

#include "base/sort_list.hpp"
#include "machine/lifetimes.hpp"
#include "run/runner.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

/// Whether the machine's own code is on the call stack. A machine that is destroyed with an erased
/// owner must end at once, while that owner is whole, so the runner that is erasing it does not
/// count.
bool must_wait(const SchedulerData& scheduler, const MachineData& machine) noexcept {
    const Activation* own = scheduler.active;
    while (own && own->machine != &machine)
        own = own->outer;
    return own ? !own->is_erasing || !machine.requested.destroy : scheduler.is_busy(machine);
}

COSTATE_HOLDS_RUNNER void run_requests(SchedulerData& scheduler, MachineData& machine) noexcept {
    if (!machine.page)
        return;
    machine.requested.unseen = true;
    if (must_wait(scheduler, machine) || scheduler.is_rebuilding())
        return;
    Runner runner{scheduler};
    runner.take(machine);
    runner.destroy_if_simple();
}

void destroy_all_erased(Chores& chores) noexcept {
    if (std::exchange(chores.erasures_wait, true))
        return;
    while (Erased* erased = chores.erased.pop())
        erased->eraser->destroy(*erased);
    chores.erasures_wait = false;
}

void run_freed(SchedulerData& scheduler) noexcept {
    Chores& chores = scheduler.chores;
    if (std::exchange(chores.freed_wait, true))
        return;
    const std::size_t most_rounds = std::max(deepest_calls, scheduler.limits.instant_steps);
    for (std::size_t round = 0; chores.freed; ++round) {
        for (MachineData* each = chores.freed; each && round >= most_rounds;
             each = next_affected(*each)) {
            if (each->is.running)
                each->pending_fault = PendingFault::freed_too_often;
        }
        run_affected(scheduler, std::exchange(chores.freed, nullptr));
    }
    chores.freed_wait = false;
}

/// A displaced machine may have come back, and any suspect may have been given another state.
void stop_dangling(SchedulerData& scheduler) noexcept {
    // All are marked first, since the exit actions of one may run another.
    scheduler.slots.for_each([](MachineData& machine) {
        if (!machine.extras)
            return;
        Whereabouts& away = machine.extras->whereabouts;
        if (std::exchange(away.is_displaced, false) && has_left_owner(machine, away.left))
            machine.pending_fault = PendingFault::owner_moved;
        const volatile void* local = std::exchange(machine.extras->ended_loan, nullptr);
        if (local && find_borrowed(machine, {local, 1}))
            machine.pending_fault = PendingFault::loan_ended;
    });
    run_faulted(scheduler);
}

} // namespace

void request_run(const CallScope& scope, MachineData& machine) noexcept {
    run_requests(scope.scheduler(), machine);
}

void run_faulted(SchedulerData& scheduler) noexcept {
    scheduler.slots.for_each([&](MachineData& machine) {
        if (machine.pending_fault != PendingFault::none)
            run_requests(scheduler, machine);
    });
}

void run_affected(SchedulerData& scheduler, MachineData* list) noexcept {
    MachineData* rest =
        sorted_list(list, next_affected,
                    [](const MachineData& a, const MachineData& b) { return a.id < b.id; });
    while (rest) {
        const MachinePin machine{std::exchange(rest, next_affected(*rest))};
        machine->extras->membership.is_affected = false;
        run_requests(scheduler, *machine);
    }
}

void do_chores(SchedulerData& scheduler, bool is_ticking) noexcept {
    Chores& chores = scheduler.chores;
    if (!chores.any || scheduler.is_in_machine())
        return;
    // What the end of an erased object frees runs once that object has gone.
    const bool freed_waited = std::exchange(chores.freed_wait, true);
    destroy_all_erased(chores);
    // Between ticks the game may be about to end a suspect, or give it a new state.
    while (is_ticking && !chores.erasures_wait && std::exchange(chores.has_suspects, false)) {
        chores.erasures_wait = true;
        stop_dangling(scheduler);
        chores.erasures_wait = false;
        destroy_all_erased(chores);
    }
    chores.freed_wait = freed_waited;
    run_freed(scheduler);
    chores.any = chores.erased.first || chores.freed || chores.has_suspects;
}

void Runner::destroy_erased() noexcept {
    const bool is_in_other_poll =
        scheduler_.sweep.group && &scheduler_.sweep.machine() != &machine();
    if (!scheduler_.chores.erased.first || is_in_other_poll ||
        scheduler_.outermost_activation() != &activation_)
        return;
    const HookScope scope{scheduler_};
    activation_.is_erasing = true;
    destroy_all_erased(scheduler_.chores);
    activation_.is_erasing = false;
}

} // namespace costate::detail
