#include "schedule/scheduler_data.hpp"

#include "machine/tree.hpp"
#include "schedule/events.hpp"

#include <memory>

namespace costate::detail {

CallScope::CallScope(SchedulerData& scheduler) noexcept
    : scheduler_(scheduler), scope_(&scheduler) {
    scheduler_.retain();
    ++scheduler_.entries;
    scheduler_.sweep.disturbed = true;
    if (scheduler_.hooks)
        outer_catcher_ = scheduler_.hooks->catcher;
}

CallScope::~CallScope() {
    if (scheduler_.entries == 1)
        run_deferred();
    if (scheduler_.hooks)
        scheduler_.hooks->catcher = outer_catcher_;
    if (scheduler_.entries == 1) {
        if (scheduler_.closed)
            tear_down();
        else if (scheduler_.slots.sparse())
            close_gaps();
    }
    --scheduler_.entries;
    if (nesting(scheduler_) <= 1)
        scheduler_.overflowed = false;
    scheduler_.release();
}

void CallScope::catch_own(const MachineData& machine, std::exception_ptr& fault) noexcept {
    if (scheduler_.entries == 1 && scheduler_.hooks)
        scheduler_.hooks->catcher = {&fault, machine.id};
}

void CallScope::catch_all(std::exception_ptr& fault) noexcept {
    fault = std::exchange(scheduler_.hooks->pending, nullptr);
    scheduler_.hooks->catcher = {&fault, 0};
}

void CallScope::run_deferred() noexcept {
    while (const std::unique_ptr<Deferred> action{scheduler_.deferred.pop()}) {
        scheduler_.hooks->handlers = action->handlers;
        attempt(*action,
                [this] { scheduler_.hooks->report({std::current_exception(), {}, {}, {}, 0}, 0); });
        scheduler_.hooks->handlers = 0;
    }
}

void CallScope::close_gaps() noexcept {
    // Without the memory to do it, the gaps can stay.
    if (attempt([this] { scheduler_.slots.renumber(scheduler_); }, [] {})) {
        scheduler_.alarms.tidy(scheduler_.slots);
        scheduler_.slots.close_gaps();
    }
}

void CallScope::tear_down() noexcept {
    if (!scheduler_.hooks)
        return;
    while (Event* event = scheduler_.events.pop())
        discard(*event);
    scheduler_.slots.reset();
    scheduler_.alarms.reset();
    delete std::exchange(scheduler_.hooks, nullptr);
    scheduler_.release();
}

MachineData* share(MachineData* machine) noexcept {
    if (machine)
        ++machine->references;
    return machine;
}

void drop(MachineData& machine) noexcept {
    if (--machine.references > 0)
        return;
    if (machine.owns_name)
        Arena::deallocate(const_cast<char*>(machine.name));
    if (machine.extras)
        Arena::deallocate(machine.extras);
    Arena::deallocate(&machine);
}

void refuse(std::string_view problem) {
    const MachineData* machine =
        current_scheduler() ? current_scheduler()->current_machine() : nullptr;
    raise(machine ? site_of(*machine) : Site{}, problem);
}

} // namespace costate::detail
