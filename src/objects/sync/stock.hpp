#pragma once

// What a mailbox and a semaphore share, and how a leaf enrols itself with one.

#include "objects/sync/waiting_line.hpp"
#include "schedule/events.hpp"
#include "waits/wait_type.hpp"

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

    /// Wakes its waiters, one at a time.
    bool arrive(const Event& event) noexcept final;
    void request_hand_over() noexcept final;
    Event* event_fields(Fields& fields, Event* queued) final;
    void forget_events() noexcept final { hand_over.queued = false; }

    std::size_t count = 0;
    WaitingLine line;
    HandOver hand_over;

private:
    virtual void fill(Claim& claim) noexcept = 0;
};

inline Stock& stock_of(const Claim& claim) noexcept {
    return static_cast<Stock&>(*claim.stock);
}

/// Gives the claim one of its stock if one is spare. If not, it joins the line and gives false.
bool take_or_enrol(MachineData& machine, Claim& claim) noexcept;

void enrol_claim(SchedulerData& scheduler, MachineData& machine, Wait& wait);
void claim_fields(Claim& claim, Fields& fields);

/// `type`, with what all claims do.
constexpr WaitType as_claim(WaitType type) noexcept {
    type.rejoin = enrol_claim;
    type.withdraw = [](Wait& wait) noexcept {
        stock_of(static_cast<Claim&>(wait)).line.remove(static_cast<Claim&>(wait));
    };
    type.source = [](const Wait& wait) noexcept {
        return static_cast<const Claim&>(wait).stock.get();
    };
    type.fields = fields_of<Claim, claim_fields>;
    type.clear = [](Wait& wait) noexcept {
        auto& claim = static_cast<Claim&>(wait);
        claim.ticket = 0;
        claim.links = {};
    };
    return type;
}

} // namespace costate::detail
