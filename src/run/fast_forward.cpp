#include "base/limits.hpp"
#include "run/resume.hpp"

namespace costate::detail {
namespace {

/// The first in argument order of those with the earliest deadline, or null.
Timer* first_timer(const MachineData& machine) noexcept {
    Timer* first = nullptr;
    for_each_node(machine.root, [&](Node& node) {
        Timer* timer = as_waiting_timer(node);
        if (timer && timer->end < (first ? first->end : endless))
            first = timer;
    });
    return first;
}

} // namespace

void Runner::fast_forward(Duration limit) noexcept {
    // The caller may be a machine that a timer has woken, or be running in the first step.
    const MachineData* outer_woken = scheduler_.woken;
    const Duration outer_woken_at = scheduler_.woken_at;
    const std::uint64_t due_tick = std::exchange(scheduler_.sweep.due_tick, 0);

    Duration now = origin(scheduler_, machine());
    const Duration stop_at = later(now, limit);
    for (std::size_t timers_ended = 0; const Timer* first = first_timer(machine());) {
        const Duration deadline = first->end;
        if (const Duration next = std::min(deadline, stop_at); next > now) {
            now = next;
            machine().extras->clock.jump_to(scheduler_.instant, now);
            scheduler_.woken = &machine();
            scheduler_.woken_at = now;
            catch_up_tweens(now);
        }
        if (deadline > stop_at)
            break;
        check_conditions();

        Timer* timer = first_timer(machine());
        if (!timer || timer->end > now)
            continue;
        if (++timers_ended > scheduler_.limits.events) {
            halt(*timer, Runaway::timers);
            break;
        }
        expire(*timer);
        if (has_requests())
            apply_requests();
    }

    machine().requested.retime = true;
    release();
    scheduler_.woken = outer_woken;
    scheduler_.woken_at = outer_woken_at;
    scheduler_.sweep.due_tick = due_tick;
}

} // namespace costate::detail
