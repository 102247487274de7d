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
    set_poll<NextUpdate*, take_dt>(enrol_poll(scheduler, machine, update_lane, wait),
                                   static_cast<NextUpdate*>(&wait));
    return false;
}

} // namespace

const WaitType wait_types::next_update{.name = "next_update", .begin = begin_next_update};

} // namespace costate::detail
