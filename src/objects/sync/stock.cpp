#include "objects/sync/stock.hpp"

namespace costate::detail {

void Stock::request_hand_over() noexcept {
    SchedulerData& scheduler = scheduler_of(this);
    if (hand_over.queued || owed() == 0 || scheduler.closed)
        return;
    hand_over.queued = true;
    hand_over.next = nullptr;
    hand_over.channel = share(this);
    scheduler.events.push(hand_over);
}

bool take_spare(Claim& claim) noexcept {
    if (stock_of(claim).spare() == 0)
        return false;
    stock_of(claim).give(claim);
    return true;
}

void enrol_claim(SchedulerData&, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    claim.machine = &machine;
    claim.enrolled |= with_object;
    stock_of(claim).line.add(claim);
}

bool take_or_enrol(MachineData& machine, Claim& claim) noexcept {
    if (take_spare(claim))
        return true;
    // All that is in stock is owed to earlier claims, which have already asked for the hand-over.
    enrol_claim(scheduler_of(&machine), machine, claim);
    return false;
}

void withdraw_claim(Wait& wait) noexcept {
    auto& claim = static_cast<Claim&>(wait);
    stock_of(claim).line.remove(claim);
}

} // namespace costate::detail
