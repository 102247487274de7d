#include "schedule/events.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

void destroy_event(Event& event) noexcept {
    if (event.destroy)
        event.destroy(event);
    else
        deallocate(&event);
}

} // namespace

Event* ChannelData::event_fields(Fields& fields, Event* queued) {
    if (!type->value)
        return fields.job == Fields::Job::read ? type->make_event(nullptr) : nullptr;
    const Boxed value = fields.value("value", queued);
    return value.get() ? type->make_event(value->value) : nullptr;
}

bool admit_event(SchedulerData& scheduler, MachineData& sender) {
    const std::size_t limit = scheduler.limits.events;
    const std::size_t sent = sender.need_extras().events_sent.add(scheduler.moment, 1);
    scheduler.most_events_sent = std::max(scheduler.most_events_sent, sent);
    if (++scheduler.events_sent <= limit)
        return true;
    // An error handler or observer speaks for a machine that has been stopped already.
    if (!sender.is.running)
        return scheduler.events_sent / 2 <= limit;
    if (sent < scheduler.most_events_sent / 2 && scheduler.events_sent / 2 <= limit)
        return true;

    // A loop that sends without ever waiting can only be ended by an exception.
    if (sender.pending_fault == PendingFault::sent_too_much && sent / 2 > limit)
        refuse("it sends events in a loop that never waits. Add a co_await to the loop");
    sender.pending_fault = PendingFault::sent_too_much;
    scheduler.interrupt(sender);
    return false;
}

Channel* make_channel(SchedulerData& scheduler) {
    const ArenaScope scope{&scheduler};
    return new ChannelData;
}

void name_channel(Channel& channel, std::string_view name) {
    data_of(&channel).name = {scheduler_of(&channel), name};
}

void destroy(Channel& channel) noexcept {
    delete &data_of(&channel);
}

void post(Channel* channel, Event* (*make)(void* context), void* context) {
    check_channel(channel);
    const auto change = Change::begin(scheduler_of(channel), Effect::alters);
    if (change && !change->scheduler().closed && admit_event(*change))
        post_uncounted(*change, channel, make, context);
}

void post_uncounted(Change change, Channel* channel, Event* (*make)(void* context), void* context) {
    SchedulerData& scheduler = change.scheduler();
    if (scheduler.closed)
        return;
    const ArenaScope scope{&scheduler};
    Event& event = *make(context);
    event.channel = share(channel);
    scheduler.events.push(event);
}

void discard(Event& event) noexcept {
    if (event.other_shares > 0) [[unlikely]] {
        --event.other_shares;
        return;
    }
    const Owned<Channel> channel{event.channel};
    destroy_event(event);
}

void drop(Event& value) noexcept {
    // In the arena's scope its block is free at once, with no lock.
    const ArenaScope scope{&scheduler_of(value.channel)};
    destroy_event(value);
}

} // namespace costate::detail
