#pragma once

// What a mailbox and a semaphore share, and how a leaf enrols itself with one.

#include "objects/sync/waiting_line.hpp"
#include "schedule/events.hpp"

#include <costate/detail/claim.hpp>

#include <algorithm>
#include <cstddef>

namespace costate::detail {

/// The event at which a stock serves its waiters. It is part of the stock, so that giving a permit
/// back needs no memory.
struct HandOver final : Event {
    /// Discarding it leaves it as it is, to be queued again.
    HandOver() noexcept : Event(sizeof(HandOver)) {
        destroy = [](Event&) noexcept {};
    }

    bool queued = false;
};

/// A mailbox's values or a semaphore's permits, each of which goes to one claim. None is set aside
/// for a waiter before its wait ends, so a waiter that is cancelled or frozen has nothing to give
/// back.
struct Stock : ChannelData {
    /// How many are to go to waiters.
    [[nodiscard]] std::size_t owed() const noexcept { return std::min(count, line.size()); }

    [[nodiscard]] std::size_t spare() const noexcept { return count - owed(); }

    /// Moves one to the claim. It runs no user code.
    void give(Claim& claim) noexcept {
        --count;
        fill(claim);
    }

    /// Queues the hand-over, if any is owed.
    void request_hand_over() noexcept;

    std::size_t count = 0;
    WaitingLine line;
    HandOver hand_over;

private:
    virtual void fill(Claim& claim) noexcept = 0;
};

inline Stock& stock_of(const Claim& claim) noexcept {
    return static_cast<Stock&>(*claim.stock);
}

/// Gives the claim one of its stock if one is spare, and returns whether it did.
bool take_spare(Claim& claim) noexcept;
/// Has a `Claim` join the line.
void enrol_claim(SchedulerData& scheduler, MachineData& machine, Wait& wait);
/// Returns true if the claim has got one at once. Else it has joined the line.
bool take_or_enrol(MachineData& machine, Claim& claim) noexcept;
void withdraw_claim(Wait& wait) noexcept;

inline Channel* source_of_claim(const Wait& wait) noexcept {
    return static_cast<const Claim&>(wait).stock.get();
}

/// A stock that wakes its waiters, one at a time, when its hand-over is delivered.
struct ServedStock : Stock {
    bool arrive(const Event& event) noexcept final;
};

struct MailboxData final : ServedStock {
    ~MailboxData() override { clear(); }

    /// It is empty before any value's destructor runs, since that may use it.
    void clear() noexcept {
        count = 0;
        for (Queue<Event> old = std::exchange(values, {}); Event* value = old.pop();)
            drop(*value);
    }

    void fill(Claim& claim) noexcept override {
        static_cast<ValueClaim&>(claim).value.reset(values.pop());
    }

    /// A `Mailbox<void>` has only the count.
    Queue<Event> values;
};

} // namespace costate::detail
