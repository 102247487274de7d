#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/callback.hpp>

namespace costate::detail {
namespace {

bool begin_each_frame(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_poll(scheduler, machine, update_lane, wait) = static_cast<EachFrame&>(wait).poll;
    return false;
}

void freeze_each_frame(const SchedulerData&, const MachineData& machine, Wait& wait) noexcept {
    static_cast<EachFrame&>(wait).poll = enrolled_poll(machine, wait);
}

constexpr WaitType each_frame_type{
    .name = "each_frame", .begin = begin_each_frame, .freeze = freeze_each_frame};

} // namespace

const WaitType wait_types::each_frame = each_frame_type;
const WaitType wait_types::labelled_each_frame = with_label<EachFrame>(each_frame_type);

} // namespace costate::detail
