#include "schedule/listeners.hpp"

#include "base/sort_list.hpp"
#include "machine/tree.hpp"

#include <fmt/format.h>

namespace costate::detail {

void raise_other_scheduler(Wait& leaf, const char* what) {
    raise(site_of(leaf), fmt::format("it waits on {} of another scheduler. Make that with the "
                                     "scheduler that runs this machine",
                                     what));
}

void line_up_listeners(SchedulerData& scheduler, ChannelData& channel) noexcept {
    for (Listener* rest = std::exchange(channel.listeners, nullptr); rest;) {
        Listener& listener = *std::exchange(rest, rest->links.next);
        const MachineData& machine = *listener.machine;
        SlotPage& page = *machine.page;
        if (page.to_offer == 0)
            scheduler.slots.join(event_lane, page);
        page.to_offer |= bit(machine.slot);
        push_front(offers_to(machine), listener);
    }
}

void sort_listeners(Listener*& list) noexcept {
    list = sorted_list(
        list, [](Listener& listener) -> Listener*& { return listener.links.next; },
        [](const Listener& a, const Listener& b) { return follows(b, a); });
    for (Listener** place = &list; *place; place = &(*place)->links.next)
        (*place)->links.place = place;
}

} // namespace costate::detail
