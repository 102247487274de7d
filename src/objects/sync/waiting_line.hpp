#pragma once

#include <costate/detail/claim.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

/// The claims that wait on one stock, in the order of their tickets.
///
/// Newcomers join the end of a list. A thawed claim belongs somewhere in the middle, so those go in
/// a pairing heap, and nothing has to search for its place.
class WaitingLine {
public:
    WaitingLine() noexcept = default;
    WaitingLine(const WaitingLine&) = delete;
    WaitingLine& operator=(const WaitingLine&) = delete;

    /// Gives it a ticket, unless it has one.
    void add(Claim& claim) noexcept;
    /// Keeps later tickets behind one that a load has given out.
    void note_ticket(std::uint64_t ticket) noexcept {
        last_ticket_ = std::max(last_ticket_, ticket);
    }
    void remove(Claim& claim) noexcept;

    /// The one that has waited longest, or null.
    [[nodiscard]] Claim* first() const noexcept {
        return thawed_ && (!list_ || thawed_->ticket < list_->ticket) ? thawed_ : list_;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    Claim* list_ = nullptr;
    Claim** list_end_ = &list_;
    Claim* thawed_ = nullptr;
    std::size_t size_ = 0;
    std::uint64_t last_ticket_ = 0;
};

} // namespace costate::detail
