#include "schedule/polls.hpp"

namespace costate::detail {

COSTATE_RARE Poll& enrol_in_new_cell(SchedulerData& scheduler, MachineData& machine, Lane lane,
                                     Wait& leaf) {
    PollTable* table = machine.page->tables[lane];
    if (!table) [[unlikely]]
        table = machine.page->tables[lane] = &make_in<PollTable>(scheduler);
    if (!table->listed) [[unlikely]] {
        table->listed = true;
        scheduler.slots.join(lane, *machine.page);
    }
    const std::size_t cell = table->insert(machine.slot, leaf);
    PollGroup& group = table->group(cell);
    if (must_sit_out(scheduler, machine, lane))
        group.sitting_out |= bit(cell);
    leaf.enrolled |= with_lane(lane);
    return group.polls[cell % 64];
}

} // namespace costate::detail
