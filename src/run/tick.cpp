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
void for_each_page(Core& core, Lane lane, Visit visit) noexcept {
    for (std::size_t index = core.slots.next_page(lane, 0); index != Slots::no_page;
         index = core.slots.next_page(lane, index + 1))
        visit(core.slots.page(index), index * Slots::page_size);
}

/// Gives a machine to a runner: because its dense `poll` has `ended`, because that has called into
/// the scheduler, or because it has none.
void attend_to(Core& core, Record& record, Lane lane, Poll& poll, bool ended) noexcept {
    Runner runner{core, record};
    if (lane == update_lane)
        runner.take_update_turn();
    if (!poll.call && lane == update_lane)
        runner.update();
    else if (!poll.call)
        runner.check(core.step == Step::checks);
    else if (ended && poll.call == &UpdateLoop::resume)
        runner.leave_loop(UpdateLoop::in(poll));
    else if (ended)
        runner.end_polled(lane == check_lane ? Kind::condition : Kind::each_frame);
}

/// Polls the machines of a lane in spawn order. One whose callable is in the dense array is not
/// touched unless that ends its wait.
void poll_lane(Core& core, Lane lane, float argument) noexcept {
    Sweep& sweep = core.sweep;
    sweep.argument = argument;
    for_each_page(core, lane, [&](Slots::Page& page, std::size_t first_slot) {
        Poll* next_polls = core.slots.prefetch_after(lane, first_slot / Slots::page_size);
        sweep.polls = page.polls[lane];
        sweep.next_polls = next_polls ? next_polls : sweep.polls;
        for (std::uint64_t bits = page.bits[lane]; bits != 0;) {
            sweep.current = sweep.polls + lowest(bits);
            sweep.following = bits & (bits - 1);
            sweep.disturbed = false;
            bool ended = true;
            if (sweep.current->call) {
                core.swept = &page;
                attempt([&] { ended = sweep.current->call(sweep); }, hold_exception);
                core.swept = nullptr;
            }
            const auto index = static_cast<std::size_t>(sweep.current - sweep.polls);
            if (ended || sweep.disturbed)
                attend_to(core, *page.records[index], lane, *sweep.current, ended);
            bits = bits_after(page, lane, index);
        }
    });
}

void check(Core& core) noexcept {
    poll_lane(core, check_lane, 0);
}

void deliver(Core& core, Event& event) noexcept {
    if (!event.channel->arrive(event))
        return;
    core.first_event = ++core.event_number + 1;
    // The lane puts the listeners' machines in spawn order, each once.
    for (const Listener* listener = event.channel->listeners; listener; listener = listener->next)
        core.slots.join(event_lane, listener->machine->slot);

    for_each_page(core, event_lane, [&](Slots::Page& page, std::size_t first_slot) {
        while (const std::uint64_t bits = page.bits[event_lane]) {
            core.slots.leave(event_lane, first_slot + lowest(bits));
            if (Record* record = page.records[lowest(bits)])
                Runner{core, *record}.offer(event);
        }
    });
}

/// Returns whether there were any.
bool deliver_events(Core& core) noexcept {
    const bool any = core.events.first != nullptr;
    while (Event* event = core.events.pop()) {
        deliver(core, *event);
        discard(*event);
    }
    return any;
}

void update(Core& core) noexcept {
    poll_lane(core, update_lane, static_cast<float>(core.dt_seconds));
}

void begin_moment(Core& core, Duration instant) noexcept {
    core.instant = instant;
    ++core.moment;
    core.events_sent = 0;
    core.most_events_sent = 0;
}

void end_timers(Core& core) noexcept {
    Alarms& alarms = core.alarms;
    for (Duration time; (time = alarms.earliest(core.slots)) != forever;) {
        if (time > core.instant)
            begin_moment(core, time);
        while (alarms.earliest(core.slots) <= core.instant) {
            if (Record* record = alarms.pop(core.slots))
                Runner{core, *record}.end_timers();
        }
        deliver_events(core);
    }
    if (core.instant != core.tick_end)
        begin_moment(core, core.tick_end);
}

void tween(Core& core) noexcept {
    for_each_page(core, tween_lane, [&](Slots::Page& page, std::size_t) {
        for (std::uint64_t bits = page.bits[tween_lane]; bits != 0;) {
            const std::size_t index = lowest(bits);
            Runner{core, *page.records[index]}.tween();
            bits = bits_after(page, tween_lane, index);
        }
    });
}

} // namespace

void run_tick(Core& core, Duration end) noexcept {
    ++core.ticks;
    begin_moment(core, core.tick_end);
    core.tick_end = end;

    core.step = Step::checks;
    check(core);

    core.step = Step::events;
    if (deliver_events(core)) {
        check(core);
        deliver_events(core);
    }

    core.step = Step::update;
    update(core);
    deliver_events(core);

    core.step = Step::timers;
    end_timers(core);

    core.step = Step::tweens;
    tween(core);
    deliver_events(core);

    core.step = Step::none;
}

} // namespace costate::detail
