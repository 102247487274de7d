#include "run/tick.hpp"

#include "base/prefetch.hpp"
#include "run/runner.hpp"
#include "run/update_loop.hpp"
#include "schedule/events.hpp"

#include <algorithm>
#include <bit>

namespace costate::detail {
namespace {

std::size_t lowest(std::uint64_t bits) noexcept {
    return static_cast<std::size_t>(std::countr_zero(bits));
}

/// The machines of a page that are in `lane` now, and come after the one at `index`.
std::uint64_t bits_after(const Slots::Page& page, Lane lane, std::size_t index) noexcept {
    return page.bits[lane] & (~std::uint64_t{1} << index);
}

template <class Visit>
void for_each_page(SchedulerData& scheduler, Lane lane, Visit visit) noexcept {
    for (std::size_t index = scheduler.slots.next_page(lane, 0); index != Slots::no_page;
         index = scheduler.slots.next_page(lane, index + 1))
        visit(scheduler.slots.page(index), index * Slots::page_size);
}

/// Gives a machine to a runner: because its dense `poll` has `ended`, because that has called into
/// the scheduler, or because it has none.
void attend_to(SchedulerData& scheduler, MachineData& machine, Lane lane, Poll& poll,
               bool ended) noexcept {
    Runner runner{scheduler, machine};
    if (lane == update_lane)
        runner.take_update_turn();
    if (!poll.call && lane == update_lane)
        runner.update();
    else if (!poll.call)
        runner.check(scheduler.step == Step::checks);
    else if (ended && poll.call == &UpdateLoop::resume)
        runner.leave_loop(UpdateLoop::in(poll));
    else if (ended)
        runner.end_polled(lane == check_lane ? NodeKind::condition : NodeKind::each_frame);
}

/// Polls the machines of a lane in spawn order. One whose callable is in the dense array is not
/// touched unless that ends its wait.
void poll_lane(SchedulerData& scheduler, Lane lane, float argument) noexcept {
    Sweep& sweep = scheduler.sweep;
    sweep.argument = argument;
    for_each_page(scheduler, lane, [&](Slots::Page& page, std::size_t first_slot) {
        Poll* next_polls = scheduler.slots.prefetch_after(lane, first_slot / Slots::page_size);
        sweep.polls = page.polls[lane];
        sweep.next_polls = next_polls ? next_polls : sweep.polls;
        for (std::uint64_t bits = page.bits[lane]; bits != 0;) {
            sweep.current = sweep.polls + lowest(bits);
            sweep.following = bits & (bits - 1);
            sweep.disturbed = false;
            bool ended = true;
            if (sweep.current->call) {
                scheduler.swept = &page;
                attempt([&] { ended = sweep.current->call(sweep); }, store_current_exception);
                scheduler.swept = nullptr;
            }
            const auto index = static_cast<std::size_t>(sweep.current - sweep.polls);
            if (ended || sweep.disturbed)
                attend_to(scheduler, *page.records[index], lane, *sweep.current, ended);
            bits = bits_after(page, lane, index);
        }
    });
}

void check(SchedulerData& scheduler) noexcept {
    poll_lane(scheduler, check_lane, 0);
}

void deliver(SchedulerData& scheduler, Event& event) noexcept {
    if (!event.channel->arrive(event))
        return;
    scheduler.first_event = ++scheduler.event_number + 1;
    // The lane puts the listeners' machines in spawn order, each once.
    for (const Listener* listener = event.channel->listeners; listener; listener = listener->next)
        scheduler.slots.join(event_lane, listener->machine->slot);

    for_each_page(scheduler, event_lane, [&](Slots::Page& page, std::size_t first_slot) {
        while (const std::uint64_t bits = page.bits[event_lane]) {
            scheduler.slots.leave(event_lane, first_slot + lowest(bits));
            if (MachineData* machine = page.records[lowest(bits)])
                Runner{scheduler, *machine}.offer(event);
        }
    });
}

/// Returns whether there were any.
bool deliver_events(SchedulerData& scheduler) noexcept {
    const bool any = scheduler.events.first != nullptr;
    while (Event* event = scheduler.events.pop()) {
        deliver(scheduler, *event);
        discard(*event);
    }
    return any;
}

void update(SchedulerData& scheduler) noexcept {
    poll_lane(scheduler, update_lane, static_cast<float>(scheduler.dt_seconds));
}

void begin_moment(SchedulerData& scheduler, Duration instant) noexcept {
    scheduler.instant = instant;
    ++scheduler.moment;
    scheduler.events_sent = 0;
    scheduler.most_events_sent = 0;
}

void end_timers(SchedulerData& scheduler) noexcept {
    Alarms& alarms = scheduler.alarms;
    for (Duration time; (time = alarms.earliest(scheduler.slots)) != endless;) {
        if (time > scheduler.instant)
            begin_moment(scheduler, time);
        while (alarms.earliest(scheduler.slots) <= scheduler.instant) {
            if (MachineData* machine = alarms.pop(scheduler.slots))
                Runner{scheduler, *machine}.end_timers();
        }
        deliver_events(scheduler);
    }
    if (scheduler.instant != scheduler.tick_end)
        begin_moment(scheduler, scheduler.tick_end);
}

void tween(SchedulerData& scheduler) noexcept {
    for_each_page(scheduler, tween_lane, [&](Slots::Page& page, std::size_t) {
        for (std::uint64_t bits = page.bits[tween_lane]; bits != 0;) {
            const std::size_t index = lowest(bits);
            Runner{scheduler, *page.records[index]}.tween();
            bits = bits_after(page, tween_lane, index);
        }
    });
}

} // namespace

void run_tick(SchedulerData& scheduler, Duration end) noexcept {
    ++scheduler.ticks;
    begin_moment(scheduler, scheduler.tick_end);
    scheduler.tick_end = end;

    scheduler.step = Step::checks;
    check(scheduler);

    scheduler.step = Step::events;
    if (deliver_events(scheduler)) {
        check(scheduler);
        deliver_events(scheduler);
    }

    scheduler.step = Step::update;
    update(scheduler);
    deliver_events(scheduler);

    scheduler.step = Step::timers;
    end_timers(scheduler);

    scheduler.step = Step::tweens;
    tween(scheduler);
    deliver_events(scheduler);

    scheduler.step = Step::none;
}

} // namespace costate::detail
