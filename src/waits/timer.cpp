// `co_await 2s`.

#include "waits/timer.hpp"

#include "base/seconds.hpp"
#include "machine/tree.hpp"
#include "schedule/timers.hpp"

#include <algorithm>

namespace costate::detail {

void check_length(Timer& timer) {
    if (timer.length == RawDuration::not_a_number) [[unlikely]] {
        raise(site_of(timer), "it waits for a duration that is not a number (NaN). Check the "
                              "arithmetic that gives it");
    }
}

bool begin_timer(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& timer = static_cast<Timer&>(wait);
    check_length(timer);
    if (timer.end == Duration::zero())
        return true;
    timer.end = later(origin(scheduler, machine), timer.end);
    enrol_timer(scheduler, machine, timer);
    return false;
}

void freeze_timer(const SchedulerData& scheduler, const MachineData& machine, Wait& wait) noexcept {
    Duration& end = static_cast<Timer&>(wait).end;
    if (end != endless)
        end = std::max(end - origin(scheduler, machine), Duration::zero());
}

WaitDescription describe_timer(const MachineData& machine, const Wait& wait) {
    const auto& timer = static_cast<const Timer&>(wait);
    if (timer.end == endless)
        return {"forever", {}, {}};
    Duration left = wait.progress == Progress::ready ? Duration::zero() : timer.end;
    if (wait.progress == Progress::waiting)
        left -= reading(scheduler_of(&machine), machine);
    return {exact_seconds(timer.length), std::max(std::min(left, timer.length), Duration::zero()),
            timer.length};
}

const WaitType wait_types::after{.name = "after",
                                 .begin = begin_timer,
                                 .freeze = freeze_timer,
                                 .describe = describe_timer,
                                 .is_timer = true};

} // namespace costate::detail
