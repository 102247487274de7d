// `over`: a timer with a poll in the tween step.

#include "schedule/polls.hpp"
#include "waits/timer.hpp"

#include <costate/detail/callback.hpp>

namespace costate::detail {
namespace {

/// Makes the call with progress 1, unless the tween had it when its machine was woken for another
/// wait.
void make_last_call(Tween& tween, Poll poll) {
    if (std::exchange(tween.reported, tween.length) != tween.length)
        call_alone(poll, 1);
}

bool begin_tween(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& tween = static_cast<Tween&>(wait);
    check_length(tween);
    if (tween.end == Duration::zero()) {
        make_last_call(tween, tween.poll);
        return true;
    }
    if (tween.reported < Duration::zero()) {
        tween.reported = Duration::zero();
        call_alone(tween.poll, 0);
    }

    begin_timer(scheduler, machine, tween);
    enrol_poll(scheduler, machine, tween_lane, tween) = tween.poll;
    return false;
}

void freeze_tween(const SchedulerData& scheduler, const MachineData& machine, Wait& wait) noexcept {
    static_cast<Tween&>(wait).poll = enrolled_poll(machine, wait);
    freeze_timer(scheduler, machine, wait);
}

void expire_tween(const MachineData& machine, Wait& wait) {
    make_last_call(static_cast<Tween&>(wait), enrolled_poll(machine, wait));
}

constexpr WaitType over_type{.name = "over",
                             .begin = begin_tween,
                             .freeze = freeze_tween,
                             .expire = expire_tween,
                             .describe = describe_timer,
                             .is_timer = true};

} // namespace

const WaitType wait_types::over = over_type;
const WaitType wait_types::labelled_over = with_label<Tween>(over_type);

} // namespace costate::detail
