// `over`: a timer with a poll in the tween step.

#include "schedule/polls.hpp"
#include "waits/timer.hpp"

#include <costate/detail/callback.hpp>

namespace costate::detail {
namespace {

bool begin_tween(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& tween = static_cast<Tween&>(wait);
    check_length(tween);
    if (tween.end == Duration::zero()) {
        call_alone(tween.poll, 1);
        return true;
    }
    if (!std::exchange(tween.begun, true))
        call_alone(tween.poll, 0);

    begin_timer(scheduler, machine, tween);
    enrol_poll(scheduler, machine, tween_lane, tween) = tween.poll;
    return false;
}

void freeze_tween(const SchedulerData& scheduler, const MachineData& machine, Wait& wait) noexcept {
    static_cast<Tween&>(wait).poll = enrolled_poll(machine, wait);
    freeze_timer(scheduler, machine, wait);
}

void expire_tween(const MachineData& machine, Wait& wait) {
    Poll poll = enrolled_poll(machine, wait);
    call_alone(poll, 1);
}

} // namespace

const WaitType wait_types::over{.name = "over",
                                .begin = begin_tween,
                                .freeze = freeze_tween,
                                .expire = expire_tween,
                                .describe = describe_timer,
                                .is_timer = true};

} // namespace costate::detail
