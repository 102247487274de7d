#pragma once

// How a leaf that waits for an event enrols itself with its channel.

#include "schedule/events.hpp"

namespace costate::detail {

/// The machine's listeners that are yet to be offered the event that is being delivered.
inline Listener*& offers_to(const MachineData& machine) noexcept {
    return (*machine.page->offers)[machine.slot];
}

[[noreturn]] void raise_other_scheduler(Wait& leaf, const char* what);

/// Raises an error unless `source`, which the leaf waits on, belongs to `scheduler`. `what` is its
/// kind, with an article.
inline void check_scheduler(const SchedulerData& scheduler, Wait& leaf, const Channel& source,
                            const char* what) {
    if (&scheduler_of(&source) != &scheduler) [[unlikely]]
        raise_other_scheduler(leaf, what);
}

inline void enrol_listener(SchedulerData& scheduler, MachineData& machine, Listener& listener) {
    SlotPage& page = *machine.page;
    if (!page.offers) [[unlikely]]
        page.offers = &make_in<SlotPage::Offers>(scheduler);
    listener.machine = &machine;
    listener.enrolled |= with_channel;
    // Conditions are checked just before an event is delivered. A wait that begins in that check is
    // still in time for the event.
    const Delivery& delivery = scheduler.delivery;
    const bool is_offered = delivery.ahead_of == listener.channel &&
                            (delivery.machine == &machine || (page.to_offer & bit(machine.slot)));
    push_front(is_offered ? offers_to(machine) : data_of(listener.channel).listeners, listener);
}

/// Returns one of a machine's offers to its channel.
inline void put_back(Listener& listener) noexcept {
    leave_list(listener);
    push_front(data_of(listener.channel).listeners, listener);
}

/// Moves the channel's listeners to their machines' offers, and puts those pages in the event lane.
void line_up_listeners(SchedulerData& scheduler, ChannelData& channel) noexcept;

/// Puts a list of one machine's listeners in argument order.
void sort_listeners(Listener*& list) noexcept;

} // namespace costate::detail
