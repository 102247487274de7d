#pragma once

#include "schedule/scheduler_data.hpp"

#include <costate/detail/channel.hpp>

#include <cstddef>

namespace costate::detail {

/// A signal is a plain channel. An input also keeps state, through the virtual functions.
struct Channel : InArena {
    Channel() noexcept = default;
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    virtual ~Channel() = default;

    /// The event is about to be delivered. Returns whether waits are to be offered it.
    virtual bool arrive(const Event&) noexcept { return true; }
    /// Switches between its state before and after the event that is being delivered.
    virtual void toggle_arrival() noexcept {}

    /// In no order. Those that are yet to be offered an event are in `SlotPage::offers` instead.
    Listener* listeners = nullptr;
    std::size_t references = 1;
    /// The event that is being delivered was taken from a buffer, not by a wait that was offered
    /// it.
    bool consumed_from_buffer = false;
};

/// Refuses the null channel of a handle that has been moved from.
void check_channel(const Channel* channel);

/// Ends an event that has left the queue.
void discard(Event& event) noexcept;

} // namespace costate::detail
