#include "run/resume.hpp"
#include "run/runner.hpp"
#include "schedule/polls.hpp"
#include "schedule/timers.hpp"
#include "waits/wait_type.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

/// The first in argument order of those with the earliest deadline, or null.
Timer* first_timer(SchedulerData& scheduler, const MachineData& skipped) noexcept {
    const Alarm* alarm = scheduler.alarms.first_until(alarm_time(*skipped.extras, {}));
    return alarm ? alarm->timer : nullptr;
}

/// Whether `matches` is true of a leaf that the lane polls for the machine.
template <std::predicate<Wait&> Matches>
bool any_polled(const MachineData& machine, Lane lane, Matches matches) noexcept {
    const PollTable* table = machine.page->tables[lane];
    if (!table)
        return false;
    const PollTable::Row row = table->row(machine.slot);
    std::size_t cell = table->next_occupied(row);
    while (cell < row.end && !matches(table->leaf(cell)))
        cell = table->next_occupied({cell + 1, row.end});
    return cell < row.end;
}

/// An update that never ends gets frames only on the way to a deadline or a condition.
bool needs_frames(const MachineData& machine, bool has_timer) noexcept {
    const auto has = [&](Lane lane, FrameUse use) {
        return any_polled(machine, lane,
                          [use](const Wait& leaf) { return type_of(leaf).frame_use == use; });
    };
    return has(check_lane, FrameUse::ends) ||
           (has_polls(machine, update_lane) &&
            (has_timer || has(update_lane, FrameUse::ends) || has(check_lane, FrameUse::watches)));
}

/// Frames that follow each other with no gap, and so add up to whole seconds.
struct RunOfFrames {
    [[nodiscard]] Duration end() const noexcept {
        return later(start, Duration{std::chrono::seconds{count}} / skipped_frame_rate);
    }

    Duration start;
    std::int64_t count = 0;
};

} // namespace

/// The checks and the update of one frame.
void Runner::pass_frame() noexcept {
    any_polled(machine(), check_lane, [this](Wait& leaf) {
        if (const auto count_frame = type_of(leaf).count_frame)
            count_frame(machine(), leaf);
        return false;
    });
    scheduler_.sweep.due_tick = scheduler_.ticks;
    check_conditions();
    scheduler_.sweep.due_tick = 0;
    if (has_polls(machine(), update_lane))
        call_polls_from(update_lane, 0, nullptr);
}

/// Goes from each deadline or frame to the next.
void Runner::skip(Duration limit) noexcept {
    Duration now = origin(scheduler_, machine());
    const Duration stop_at = later(now, limit);
    RunOfFrames run_of_frames{now};
    std::size_t timers_ended = 0;
    std::size_t frames_passed = 0;
    for (bool is_checked = false;;) {
        if (has_requests())
            apply_requests();
        const Timer* first = first_timer(scheduler_, machine());
        const Duration deadline = first ? first->end : endless;
        const Duration frame_at =
            needs_frames(machine(), first) ? std::max(now, run_of_frames.end()) : endless;
        const Duration next = std::min(deadline, frame_at);
        if (next == endless) {
            // What ran last may have made a condition true.
            if (std::exchange(is_checked, true))
                return;
            check_conditions();
            continue;
        }
        is_checked = false;
        if (std::min(next, stop_at) > now) {
            now = std::min(next, stop_at);
            machine().extras->clock.jump_to(scheduler_.instant, now);
            scheduler_.woken = &machine();
            scheduler_.woken_at = now;
            catch_up_tweens(now);
        } else if (deadline <= now) {
            check_conditions();
            Timer* timer = first_timer(scheduler_, machine());
            if (timer && timer->end <= now && ++timers_ended > scheduler_.limits.events)
                return void(halt(*timer, Runaway::timers));
            if (timer && timer->end <= now)
                expire(*timer);
        } else if (now == stop_at) {
            return;
        } else if (++frames_passed > most_skipped_frames) {
            return void(halt(*innermost_state(machine()), Runaway::frames));
        } else {
            if (now > run_of_frames.end())
                run_of_frames = {now};
            ++run_of_frames.count;
            pass_frame();
        }
    }
}

void Runner::fast_forward(Duration limit) noexcept {
    // The caller may be a machine that a timer has woken, or be running in the first step.
    const MachineData* outer_woken = scheduler_.woken;
    const Duration outer_woken_at = scheduler_.woken_at;
    const std::uint64_t due_tick = std::exchange(scheduler_.sweep.due_tick, 0);
    machine().extras->skip_depth = ++scheduler_.skips;
    machine().requested.retime = true;
    skip(limit);
    --scheduler_.skips;
    machine().extras->skip_depth = 0;
    machine().requested.retime = true;
    release();
    scheduler_.woken = outer_woken;
    scheduler_.woken_at = outer_woken_at;
    scheduler_.sweep.due_tick = due_tick;
}

} // namespace costate::detail
