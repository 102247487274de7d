// `next_frame` and `frames`.

#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

#include <costate/waits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace costate::detail {
namespace {

bool is_tick_due(std::uint64_t end, std::size_t, const Sweep& sweep) noexcept {
    return end <= sweep.due_tick;
}

std::uint64_t ticks_left(const SchedulerData& scheduler, const Wait& wait) noexcept {
    const std::uint64_t end = static_cast<const TickCountWait&>(wait).end;
    return wait.progress == Progress::waiting ? end - std::min(end, scheduler.ticks) : end;
}

bool begin_tick_count(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    std::uint64_t& end = static_cast<TickCountWait&>(wait).end;
    if (end == 0)
        return true;
    end += std::min(scheduler.ticks, std::numeric_limits<std::uint64_t>::max() - end);
    set_poll<std::uint64_t, is_tick_due>(enrol_poll(scheduler, machine, check_lane, wait), end);
    return false;
}

void freeze_tick_count(const SchedulerData& scheduler, const MachineData&, Wait& wait) noexcept {
    static_cast<TickCountWait&>(wait).end = ticks_left(scheduler, wait);
}

WaitDescription describe_tick_count(const MachineData& machine, const Wait& wait) {
    return {fmt::format("({} left)", ticks_left(scheduler_of(&machine), wait)), {}, {}};
}

} // namespace

const WaitType wait_types::next_frame{
    .name = "next_frame", .begin = begin_tick_count, .freeze = freeze_tick_count};

const WaitType wait_types::frames{.name = "frames",
                                  .begin = begin_tick_count,
                                  .freeze = freeze_tick_count,
                                  .describe = describe_tick_count};

} // namespace costate::detail
