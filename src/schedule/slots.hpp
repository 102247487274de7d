#pragma once

#include "base/prefetch.hpp"
#include "machine/machine_data.hpp"
#include "memory/array.hpp"

#include <costate/detail/callback.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

/// A set of machines that some step of a tick visits.
enum Lane : std::uint8_t { check_lane, update_lane, tween_lane, event_lane };

constexpr unsigned bit_of(Lane lane) noexcept {
    return 1U << lane;
}

inline bool is_in(const MachineData& machine, Lane lane) noexcept {
    return (machine.lanes & bit_of(lane)) != 0;
}

/// A scheduler's machines in spawn order, with a bit for each lane that a machine is in.
/// A step looks only at those bits, so a machine that is in no lane costs it nothing.
class Slots {
public:
    static constexpr std::size_t page_size = 64;
    static constexpr std::size_t no_page = ~std::size_t{0};

    struct Page {
        std::array<std::uint64_t, 4> bits;
        /// For the check and update lanes. A `Poll` with no `call` sends the step to the tree.
        std::array<Poll*, 2> polls;
        /// Null where a machine has gone.
        std::array<MachineData*, page_size> records;
    };

    /// One past the newest slot.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] Page& page(std::size_t index) const noexcept { return *pages_[index]; }
    [[nodiscard]] MachineData* operator[](std::size_t slot) const noexcept {
        return page(slot / page_size).records[slot % page_size];
    }

    void prefetch_slot(std::size_t slot) const noexcept {
        prefetch(static_cast<const void*>(&page(slot / page_size).records[slot % page_size]));
    }

    /// Makes sure that the next `add` cannot fail.
    void make_room(Arena& arena);
    void add(MachineData& machine) noexcept;
    void remove(MachineData& machine) noexcept;

    Poll& poll(Arena& arena, Lane lane, std::size_t slot) {
        Poll*& polls = page(slot / page_size).polls[lane];
        if (!polls) [[unlikely]]
            polls = make_in<std::array<Poll, page_size>>(arena).data();
        return polls[slot % page_size];
    }

    /// Starts loading what a step will need after page `index`. Returns the next page's polls, if
    /// any is in use.
    Poll* prefetch_after(Lane lane, std::size_t index) const noexcept {
        if (index + 2 < pages_.size())
            prefetch(pages_[index + 2], 128);
        if (index + 1 == pages_.size() || page(index + 1).bits[lane] == 0)
            return nullptr;
        prefetch(page(index + 1).polls[lane], page_size * sizeof(Poll));
        return page(index + 1).polls[lane];
    }

    /// Puts the machine in just these lanes, of all but the event lane.
    void set_lanes(MachineData& machine, unsigned lanes) noexcept;
    void join(Lane lane, std::size_t slot) noexcept;
    void leave(Lane lane, std::size_t slot) noexcept;

    /// The first page from `index` on that has a machine in `lane`, or `no_page`.
    [[nodiscard]] std::size_t next_page(Lane lane, std::size_t index) const noexcept;

    /// Whether gaps outnumber machines.
    [[nodiscard]] bool sparse() const noexcept { return size_ > 2 * live_ + page_size; }

    /// Closing the gaps takes two calls, and between them `(*this)[old]->slot` is the new slot.
    /// `renumber` changes nothing if it runs out of memory.
    void renumber(Arena& arena);
    void close_gaps() noexcept;

    void reset() noexcept;

private:
    void drop_pages_from(std::size_t index) noexcept;

    Array<Page*> pages_;
    /// For each lane, a bit for each page that has a machine in it, and how many pages do.
    Array<std::array<std::uint64_t, 4>> summary_;
    std::array<std::size_t, 4> pages_in_lane_{};
    std::size_t size_ = 0;
    std::size_t live_ = 0;
};

} // namespace costate::detail
