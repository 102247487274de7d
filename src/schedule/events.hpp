#pragma once

#include "memory/heap_map.hpp"
#include "memory/shared_text.hpp"
#include "schedule/change.hpp"
#include "schedule/fields.hpp"

#include <costate/detail/channel.hpp>
#include <costate/detail/recording.hpp>

#include <string>

namespace costate::detail {

/// The part of a `Channel` that only the library sees. A signal needs no more than this. Other
/// kinds keep state, through the virtual functions.
struct ChannelData : Channel, InArena {
    ChannelData() noexcept {
        counts_waits = current_arena->ownership.tracked || heap_map.is_in_use();
    }
    ChannelData(const ChannelData&) = delete;
    ChannelData& operator=(const ChannelData&) = delete;
    virtual ~ChannelData() = default;

    /// The event is about to be delivered. Returns whether waits are to be offered it.
    virtual bool arrive(const Event&) noexcept { return true; }
    /// Switches between its state before and after the event that is being delivered.
    virtual void toggle_arrival() noexcept {}

    /// May put back those of a machine's offers that are sure to decline that event.
    virtual void sift(Listener*&) noexcept {}

    /// Lists what a save keeps of it.
    virtual void fields(Fields&) {}
    /// The same for one of its events. A write is given that, and a read returns it unless it is
    /// lost.
    virtual Event* event_fields(Fields& fields, Event* queued);
    /// Comes after its events have been checked, or queued by a load. Says what does not add up.
    virtual std::string find_mismatch(Fields&) { return {}; }
    /// Whether the queued event no longer stands for anything.
    [[nodiscard]] virtual bool is_stale(const Event&) const noexcept { return false; }
    /// Its events have been dropped from the queue.
    virtual void forget_events() noexcept {}
    /// Queues an event for the waiters that it owes something, if it has none queued.
    virtual void request_hand_over() noexcept {}

    SharedText name;
    /// Only a `Saves` follows this pointer, since it may lead into a plugin.
    const ChannelType* type = nullptr;
    Identity identity;
    /// The waits on it, in no order. Those that are yet to be offered an event are in
    /// `SlotPage::offers` instead.
    Listener* listeners = nullptr;
    /// The waits on it of the machines that are held, which have not begun.
    Listener* keepers = nullptr;
    /// The event that is being delivered was taken from a buffer, not by a wait that was offered
    /// it.
    bool consumed_from_buffer = false;
};

inline ChannelData& data_of(Channel* channel) noexcept {
    return static_cast<ChannelData&>(*channel);
}

/// Counts an event from a state, and returns whether it may be sent. Past the limit the heavy
/// senders are stopped, so a bystander that happens to send the event that crosses it is spared.
bool admit_event(SchedulerData& scheduler, MachineData& sender);

/// The same for whichever machine is running, if any.
inline bool admit_event(Change change) {
    MachineData* sender = change.scheduler().current_machine();
    return !sender || admit_event(change.scheduler(), *sender);
}

/// As `post`, but whatever the limit on events says.
void post_uncounted(Change change, Channel* channel, Event* (*make)(void* context), void* context);

/// Drops a share of an event that has left the queue. The last one ends it.
void discard(Event& event) noexcept;

} // namespace costate::detail
