#include "schedule/events.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

/// Counts an event from a state. Past the limit the heavy senders are stopped, so a bystander that
/// happens to send the event that crosses it is spared.
bool admit(Core& core, Record& sender) {
    const std::size_t limit = core.limits.events;
    const std::size_t sent = sender.need_extras().events_sent.add(core.moment, 1);
    core.most_events_sent = std::max(core.most_events_sent, sent);
    if (++core.events_sent <= limit)
        return true;
    // An error handler or observer speaks for a machine that has been stopped already.
    if (!sender.running)
        return core.events_sent / 2 <= limit;
    if (sent < core.most_events_sent / 2 && core.events_sent / 2 <= limit)
        return true;

    // A loop that sends without ever waiting can only be ended by an exception.
    if (sender.doom == Doom::sent_too_much && sent / 2 > limit)
        refuse("it sends events in a loop that never waits. Add a co_await to the loop");
    sender.doom = Doom::sent_too_much;
    core.interrupt(sender);
    return false;
}

} // namespace

Channel* make_channel(Core& core) {
    const ArenaScope scope{&core};
    return new Channel;
}

void check_channel(const Channel* channel) {
    if (!channel)
        refuse("this Signal or Input has been moved from. Use the one that it was moved to");
}

Channel* share(Channel* channel) {
    check_channel(channel);
    ++channel->references;
    return channel;
}

void drop(Channel& channel) noexcept {
    if (--channel.references == 0)
        delete &channel;
}

void post(Channel* channel, Event* (*make)(void* context), void* context) {
    check_channel(channel);
    Core& core = core_of(channel);
    if (core.closed)
        return;
    if (Record* sender = core.current_machine(); sender && !admit(core, *sender))
        return;

    const ArenaScope scope{&core};
    Event& event = *make(context);
    event.channel = share(channel);
    core.events.push(event);
}

void discard(Event& event) noexcept {
    const Owned<Channel> channel{event.channel};
    delete &event;
}

void subscribe(Core& core, Record& record, Listener& listener) noexcept {
    listener.machine = &record;
    listener.first_event = core.first_event;
    listener.previous = nullptr;
    listener.next = std::exchange(listener.channel->listeners, &listener);
    if (listener.next)
        listener.next->previous = &listener;
}

void unsubscribe(Listener& listener) noexcept {
    (listener.previous ? listener.previous->next : listener.channel->listeners) = listener.next;
    if (listener.next)
        listener.next->previous = listener.previous;
}

} // namespace costate::detail
