#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/callback.hpp>

namespace costate::detail {
namespace {

bool begin_each_frame(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_poll(scheduler, machine, update_lane, wait, static_cast<EachFrame&>(wait).poll);
    return false;
}

void withdraw_each_frame(SchedulerData&, MachineData& machine, Wait& wait) noexcept {
    static_cast<EachFrame&>(wait).poll = withdraw_poll(machine, update_lane, wait);
}

} // namespace

const WaitType wait_types::each_frame{
    .name = "each_frame", .begin = begin_each_frame, .withdraw = withdraw_each_frame};

} // namespace costate::detail
