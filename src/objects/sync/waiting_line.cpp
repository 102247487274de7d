#include "objects/sync/waiting_line.hpp"

#include <utility>

namespace costate::detail {
namespace {

void insert_claim(Claim*& place, Claim& claim) noexcept {
    claim.place = &place;
    claim.next = std::exchange(place, &claim);
    if (claim.next)
        claim.next->place = &claim.next;
}

/// Makes one heap of two, of which the second may be null. Returns its top.
Claim& join_heaps(Claim& one, Claim* other) noexcept {
    if (!other)
        return one;
    Claim& top = one.ticket < other->ticket ? one : *other;
    insert_claim(top.first_child, &top == other ? one : *other);
    return top;
}

/// Makes one heap of a list of them: first in pairs, and then from the last pair to the first.
Claim* join_all_heaps(Claim* heaps) noexcept {
    Claim* pairs = nullptr;
    while (Claim* one = heaps) {
        Claim* other = one->next;
        heaps = other ? other->next : nullptr;
        Claim& pair = join_heaps(*one, other);
        pair.next = std::exchange(pairs, &pair);
    }
    Claim* top = nullptr;
    while (pairs)
        top = &join_heaps(*std::exchange(pairs, pairs->next), top);
    return top;
}

} // namespace

void WaitingLine::add(Claim& claim) noexcept {
    ++size_;
    if (claim.ticket != 0)
        return insert_claim(thawed_, join_heaps(claim, std::exchange(thawed_, nullptr)));
    claim.ticket = ++last_ticket_;
    insert_claim(*std::exchange(list_end_, &claim.next), claim);
}

void WaitingLine::remove(Claim& claim) noexcept {
    --size_;
    *claim.place = claim.next;
    if (claim.next)
        claim.next->place = claim.place;
    if (list_end_ == &claim.next)
        list_end_ = claim.place;
    if (Claim* below = join_all_heaps(std::exchange(claim.first_child, nullptr)))
        insert_claim(*claim.place, *below);
}

} // namespace costate::detail
