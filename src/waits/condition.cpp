// `until`, and `finished`, which is one with the library's own predicate.

#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/callback.hpp>

namespace costate::detail {
namespace {

bool begin_condition(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    Poll& poll = static_cast<Condition&>(wait).poll;
    if (call_alone(poll, 0))
        return true;
    enrol_poll(scheduler, machine, check_lane, wait) = poll;
    return false;
}

void rejoin_condition(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_poll(scheduler, machine, check_lane, wait) = static_cast<Condition&>(wait).poll;
}

void freeze_condition(const SchedulerData&, const MachineData& machine, Wait& wait) noexcept {
    static_cast<Condition&>(wait).poll = enrolled_poll(machine, wait);
}

constexpr WaitType until_type{.name = "until",
                              .size = unpadded_size<Condition>(),
                              .begin = begin_condition,
                              .rejoin = rejoin_condition,
                              .freeze = freeze_condition,
                              .poll = poll_in<Condition>,
                              .frame_use = FrameUse::watches};

} // namespace

const WaitType wait_types::until = until_type;
const WaitType wait_types::labelled_until = with_label<Condition>(until_type);

const WaitType wait_types::finished{.name = "finished",
                                    .size = unpadded_size<Condition>(),
                                    .begin = begin_condition,
                                    .rejoin = rejoin_condition,
                                    .freeze = freeze_condition};

} // namespace costate::detail
