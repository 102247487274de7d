#include "objects/sync/waiting_line.hpp"

#include <utility>

namespace costate::detail {
namespace {

/// Makes one heap of two, of which the second may be null. Returns its top.
Claim& join_heaps(Claim& one, Claim* other) noexcept {
    if (!other)
        return one;
    Claim& top = one.ticket < other->ticket ? one : *other;
    push_front(top.first_child, &top == other ? one : *other);
    return top;
}

/// Makes one heap of a list of them: first in pairs, and then from the last pair to the first.
Claim* join_all_heaps(Claim* heaps) noexcept {
    Claim* pairs = nullptr;
    while (Claim* one = heaps) {
        Claim* other = one->links.next;
        heaps = other ? other->links.next : nullptr;
        Claim& pair = join_heaps(*one, other);
        pair.links.next = std::exchange(pairs, &pair);
    }
    Claim* top = nullptr;
    while (pairs)
        top = &join_heaps(*std::exchange(pairs, pairs->links.next), top);
    return top;
}

} // namespace

void WaitingLine::add(Claim& claim) noexcept {
    ++size_;
    if (claim.ticket != 0)
        return push_front(thawed_, join_heaps(claim, std::exchange(thawed_, nullptr)));
    claim.ticket = ++last_ticket_;
    push_front(*std::exchange(list_end_, &claim.links.next), claim);
}

void WaitingLine::remove(Claim& claim) noexcept {
    --size_;
    leave_list(claim);
    if (list_end_ == &claim.links.next)
        list_end_ = claim.links.place;
    if (Claim* below = join_all_heaps(std::exchange(claim.first_child, nullptr)))
        push_front(*claim.links.place, *below);
}

} // namespace costate::detail
