#include "schedule/scheduler_data.hpp"

#include "machine/tree.hpp"

namespace costate::detail {

void Activation::store_exception(Node* where, std::exception_ptr error) noexcept {
    // An exception that is only passing through keeps the site where it began.
    if (!failure || failure->error != error)
        failure = Failure{std::move(error), where ? site_of(*where) : Site{}};
}

void SchedulerData::suspend_sweep() noexcept {
    const MachineData& machine = sweep.machine();
    sweep.vacate();
    sweep.vacated = event_lane;
    sweep.disturbed_at = sweep.first_cell + sweep.current - sweep.table->row(machine.slot).begin;
    sweep.turn = machine.id;
    sweep.table->pin();
}

const Activation* SchedulerData::outermost_activation() const noexcept {
    const Activation* outermost = nullptr;
    for (const Activation* each = active; each; each = each->outer)
        outermost = each->machine ? each : outermost;
    return outermost;
}

void SchedulerData::request_chores() noexcept {
    chores.any = true;
    if (sweep.group)
        interrupt(sweep.machine());
    else if (const Activation* outermost = outermost_activation())
        interrupt(*outermost->machine);
}

void refuse(std::string_view problem) {
    const SchedulerData* scheduler = current_scheduler();
    const MachineData* machine = scheduler ? scheduler->current_machine() : nullptr;
    raise(machine ? site_of(*machine) : Site{}, problem);
}

} // namespace costate::detail
