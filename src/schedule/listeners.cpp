#include "schedule/listeners.hpp"

#include "machine/tree.hpp"

namespace costate::detail {
namespace {

/// Takes `count` listeners off `list`, and returns them in order.
Listener* take_sorted(Listener*& list, std::size_t count) noexcept {
    if (count == 1) {
        Listener* only = std::exchange(list, list->next);
        only->next = nullptr;
        return only;
    }
    Listener* some = take_sorted(list, count / 2);
    Listener* others = take_sorted(list, count - count / 2);
    Listener* merged = nullptr;
    Listener** tail = &merged;
    while (some && others) {
        Listener*& earlier = follows(*others, *some) ? some : others;
        *tail = std::exchange(earlier, earlier->next);
        tail = &(*tail)->next;
    }
    *tail = some ? some : others;
    return merged;
}

} // namespace

void raise_other_scheduler(Wait& leaf) {
    raise(site_of(leaf), "it waits on a Signal or Input of another scheduler. Make that with the "
                         "scheduler that runs this machine");
}

void line_up_listeners(SchedulerData& scheduler, ChannelData& channel) noexcept {
    for (Listener* rest = std::exchange(channel.listeners, nullptr); rest;) {
        Listener& listener = *std::exchange(rest, rest->next);
        const MachineData& machine = *listener.machine;
        SlotPage& page = *machine.page;
        if (page.to_offer == 0)
            scheduler.slots.join(event_lane, page);
        page.to_offer |= bit(machine.slot);
        push_listener(offers_to(machine), listener);
    }
}

void sort_listeners(Listener*& list) noexcept {
    std::size_t count = 0;
    for (const Listener* listener = list; listener; listener = listener->next)
        ++count;
    Listener* unsorted = list;
    list = take_sorted(unsorted, count);
    for (Listener** place = &list; *place; place = &(*place)->next)
        (*place)->place = place;
}

} // namespace costate::detail
