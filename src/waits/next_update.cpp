#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

#include <costate/waits.hpp>

namespace costate::detail {
namespace {

bool take_dt(NextUpdate* wait, std::size_t index, const Sweep& sweep) noexcept {
    wait->dt = sweep.arguments[index];
    return true;
}

bool begin_next_update(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_poll(scheduler, machine, update_lane, wait,
               poll_of<NextUpdate*, take_dt>(static_cast<NextUpdate*>(&wait)));
    return false;
}

void withdraw_next_update(SchedulerData&, MachineData& machine, Wait& wait) noexcept {
    withdraw_poll(machine, update_lane, wait);
}

} // namespace

const WaitType wait_types::next_update{
    .name = "next_update", .begin = begin_next_update, .withdraw = withdraw_next_update};

} // namespace costate::detail
