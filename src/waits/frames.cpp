// The waits for frames: `next_frame`, `frames`, `next_update` and `each_frame`.

#include "waits/frames.hpp"

#include "waits/wait_type.hpp"

#include <costate/detail/callback.hpp>
#include <costate/waits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace costate::detail {
namespace {

std::uint64_t ticks_left(const SchedulerData& scheduler, const Wait& wait) noexcept {
    const std::uint64_t end = static_cast<const TickCountWait&>(wait).end;
    return wait.progress == Progress::waiting ? end - std::min(end, scheduler.ticks) : end;
}

bool begin_tick_count(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    std::uint64_t& end = static_cast<TickCountWait&>(wait).end;
    if (end == 0)
        return true;
    end += std::min(scheduler.ticks, std::numeric_limits<std::uint64_t>::max() - end);
    set_poll<std::uint64_t, TickCountPoll::ends>(enrol_poll(scheduler, machine, check_lane, wait),
                                                 end);
    return false;
}

void freeze_tick_count(const SchedulerData& scheduler, const MachineData&, Wait& wait) noexcept {
    static_cast<TickCountWait&>(wait).end = ticks_left(scheduler, wait);
}

void count_skipped_frame(const MachineData& machine, Wait& wait) noexcept {
    std::uint64_t& end = static_cast<TickCountWait&>(wait).end;
    end -= end > 0 ? 1 : 0;
    set_poll<std::uint64_t, TickCountPoll::ends>(enrolled_poll(machine, wait), end);
}

WaitDescription describe_tick_count(const MachineData& machine, const Wait& wait) {
    return {fmt::format("({} left)", ticks_left(scheduler_of(&machine), wait)), {}, {}};
}

void tick_count_fields(TickCountWait& wait, Fields& fields) {
    std::uint64_t left = wait.end - std::min(wait.end, fields.tick);
    if (fields.has("ticks", true))
        fields.word("ticks", fields.reads() ? wait.end : left);
}

constexpr WaitType as_tick_count(WaitType type) noexcept {
    type.size = unpadded_size<TickCountWait>();
    type.begin = begin_tick_count;
    type.freeze = freeze_tick_count;
    type.count_frame = count_skipped_frame;
    type.frame_use = FrameUse::ends;
    type.fields = fields_of<TickCountWait, tick_count_fields>;
    type.settle = [](Wait& wait) noexcept { return static_cast<TickCountWait&>(wait).end > 0; };
    return type;
}

bool begin_next_update(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    set_poll<NextUpdate*, NextUpdatePoll::ends>(enrol_poll(scheduler, machine, update_lane, wait),
                                                static_cast<NextUpdate*>(&wait));
    return false;
}

bool begin_each_frame(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_poll(scheduler, machine, update_lane, wait) = static_cast<EachFrame&>(wait).poll;
    return false;
}

void freeze_each_frame(const SchedulerData&, const MachineData& machine, Wait& wait) noexcept {
    static_cast<EachFrame&>(wait).poll = enrolled_poll(machine, wait);
}

constexpr WaitType each_frame_type(FrameUse use) noexcept {
    return {.name = "each_frame",
            .size = unpadded_size<EachFrame>(),
            .begin = begin_each_frame,
            .freeze = freeze_each_frame,
            .poll = poll_in<EachFrame>,
            .frame_use = use};
}

} // namespace

const WaitType wait_types::next_frame = as_tick_count({.name = "next_frame"});
const WaitType wait_types::frames =
    as_tick_count({.name = "frames", .describe = describe_tick_count});

const WaitType wait_types::next_update{.name = "next_update",
                                       .size = sizeof(NextUpdate),
                                       .begin = begin_next_update,
                                       .clear = [](Wait&) noexcept {},
                                       .result = &result_in<NextUpdate, &NextUpdate::dt>,
                                       .frame_use = FrameUse::ends};

const WaitType wait_types::each_frame = each_frame_type(FrameUse::updates);
const WaitType wait_types::labelled_each_frame =
    with_label<EachFrame>(each_frame_type(FrameUse::updates));
const WaitType wait_types::ending_each_frame = each_frame_type(FrameUse::ends);
const WaitType wait_types::labelled_ending_each_frame =
    with_label<EachFrame>(each_frame_type(FrameUse::ends));

} // namespace costate::detail
