// `over`: a timer with a poll in the tween step.

#include "schedule/polls.hpp"
#include "schedule/timers.hpp"
#include "waits/timer.hpp"

#include <costate/detail/callback.hpp>

namespace costate::detail {
namespace {

void expire_tween(Wait& wait) {
    call_alone(static_cast<Tween&>(wait).poll, 1);
}

bool begin_tween(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& tween = static_cast<Tween&>(wait);
    check_length(tween);
    if (tween.end == Duration::zero()) {
        expire_tween(tween);
        return true;
    }
    if (!std::exchange(tween.begun, true))
        call_alone(tween.poll, 0);

    begin_timer(scheduler, machine, tween);
    undo_on_failure([&] { enrol_poll(scheduler, machine, tween_lane, tween, tween.poll); },
                    [&] { withdraw_timer(scheduler, tween); });
    return false;
}

void withdraw_tween(SchedulerData& scheduler, MachineData& machine, Wait& wait) noexcept {
    auto& tween = static_cast<Tween&>(wait);
    tween.poll = withdraw_poll(machine, tween_lane, tween);
    withdraw_timer(scheduler, tween);
}

} // namespace

const WaitType wait_types::over{.name = "over",
                                .begin = begin_tween,
                                .withdraw = withdraw_tween,
                                .freeze = freeze_timer,
                                .expire = expire_tween,
                                .describe = describe_timer,
                                .is_timer = true};

} // namespace costate::detail
