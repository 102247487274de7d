#include "run/tick.hpp"

#include "base/bits.hpp"
#include "run/runner.hpp"
#include "run/sweep.hpp"
#include "schedule/listeners.hpp"

namespace costate::detail {
namespace {

void deliver(SchedulerData& scheduler, Event& event) noexcept {
    if (!event.channel->arrive(event))
        return;
    ++scheduler.delivery.number;
    line_up_listeners(scheduler, *event.channel);
    for (SlotPage* page = scheduler.slots.next_page(event_lane, 0); page;
         page = scheduler.slots.next_page(event_lane, page->number)) {
        while (const std::uint64_t slots = page->to_offer) {
            page->to_offer = slots & (slots - 1);
            if (MachineData* machine = page->machines[lowest_bit(slots)])
                Runner{scheduler, *machine}.offer(event);
        }
        scheduler.slots.leave(event_lane, *page);
    }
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

void begin_moment(SchedulerData& scheduler, Duration instant) noexcept {
    scheduler.instant = instant;
    ++scheduler.moment;
    scheduler.events_sent = 0;
    scheduler.most_events_sent = 0;
}

void end_timers(SchedulerData& scheduler) noexcept {
    const Alarms& alarms = scheduler.alarms;
    while (const Alarm* first = alarms.first_until(scheduler.tick_end + slack)) {
        if (first->time > scheduler.instant)
            begin_moment(scheduler, first->time);
        while (const Alarm* due = alarms.first_until(scheduler.instant)) {
            Runner{scheduler, *due->machine}.end_timer();
            scheduler.woken = nullptr;
        }
        deliver_events(scheduler);
    }
    if (scheduler.instant != scheduler.tick_end)
        begin_moment(scheduler, scheduler.tick_end);
}

} // namespace

void run_tick(SchedulerData& scheduler, Duration end) noexcept {
    ++scheduler.ticks;
    begin_moment(scheduler, scheduler.tick_end);
    scheduler.tick_end = end;

    scheduler.step = Step::checks;
    scheduler.sweep.due_tick = scheduler.ticks;
    sweep_lane(scheduler, check_lane);
    scheduler.sweep.due_tick = 0;

    scheduler.step = Step::events;
    if (deliver_events(scheduler)) {
        sweep_lane(scheduler, check_lane);
        deliver_events(scheduler);
    }

    scheduler.step = Step::update;
    sweep_lane(scheduler, update_lane);
    deliver_events(scheduler);

    scheduler.step = Step::timers;
    end_timers(scheduler);

    scheduler.step = Step::tweens;
    sweep_lane(scheduler, tween_lane);
    deliver_events(scheduler);

    scheduler.step = Step::none;
}

} // namespace costate::detail
