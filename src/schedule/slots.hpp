#pragma once

#include "machine/machine_data.hpp"
#include "memory/array.hpp"
#include "schedule/poll_table.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

struct Listener;

/// The kinds of work that a tick visits pages for. All but the last have a `PollTable`.
enum Lane : std::uint8_t { check_lane, update_lane, tween_lane, event_lane };

/// The bits of `Wait::enrolled`. The lowest are those of the lanes that poll.
enum Enrolment : std::uint8_t {
    with_any_lane = (1U << event_lane) - 1,
    with_channel = 1U << event_lane,
    with_alarms = with_channel << 1,
    /// With an object that keeps its waiters itself. Its `WaitType` has a `withdraw`.
    with_object = with_alarms << 1,
};

constexpr std::uint8_t with_lane(Lane lane) noexcept {
    return static_cast<std::uint8_t>(1U << lane);
}

/// Up to 64 machines that follow each other in spawn order.
struct SlotPage {
    static constexpr std::size_t capacity = 64;
    /// For each slot, the listeners that are yet to be offered the event that is being delivered.
    using Offers = std::array<Listener*, capacity>;
    using Speeds = std::array<double, capacity>;

    Speeds& need_speeds(Arena& arena);

    std::array<PollTable*, event_lane> tables;
    /// Null until one of its machines listens.
    Offers* offers;
    /// The slots whose turn at that event is to come.
    std::uint64_t to_offer;
    /// Null until one of its machines has a clock of its own, for a pause or a speed.
    Speeds* speeds;
    SlotPage* older;
    SlotPage* newer;
    /// Its place in `Slots`.
    std::uint32_t number;
    /// How many slots it has handed out, and how many of those machines are left.
    std::uint8_t size;
    std::uint8_t live;
    /// Null where a machine has gone.
    std::array<MachineData*, capacity> machines;
};

/// A scheduler's machines in spawn order, and which pages of them each lane has work in. So a
/// machine that sleeps costs a step nothing.
class Slots {
public:
    /// Makes sure that the next `add` cannot fail.
    void make_room(Arena& arena) {
        if (!in_order_.newest || in_order_.newest->size == SlotPage::capacity) [[unlikely]]
            add_page(arena);
    }

    void add(MachineData& machine) noexcept { put(*in_order_.newest, machine); }
    void remove(MachineData& machine) noexcept;

    /// The first machine that `matches`, or null.
    template <class Predicate>
    MachineData* find(Predicate matches) const {
        // By index, since `matches` may run code that spawns.
        // NOLINTNEXTLINE(modernize-loop-convert)
        for (std::size_t number = 0; number < pages_.size(); ++number) {
            const SlotPage* page = pages_[number];
            for (std::size_t slot = 0; page && slot < page->size; ++slot) {
                if (MachineData* machine = page->machines[slot]; machine && matches(*machine))
                    return machine;
            }
        }
        return nullptr;
    }

    template <class Visit>
    void for_each(Visit visit) const {
        find([&](MachineData& machine) {
            visit(machine);
            return false;
        });
    }

    [[nodiscard]] SlotPage* newest_page() const noexcept { return in_order_.newest; }

    /// In spawn order, and null where a page has gone.
    [[nodiscard]] const Array<SlotPage*>& pages() const noexcept { return pages_; }

    void join(Lane lane, const SlotPage& page) noexcept;
    void leave(Lane lane, const SlotPage& page) noexcept;

    /// The first page from `number` on that is in `lane`, or null.
    [[nodiscard]] SlotPage* next_page(Lane lane, std::size_t number) const noexcept {
        for (; pages_in_lane_[lane] != 0 && number < pages_.size(); number += 64 - number % 64) {
            if (const std::uint64_t bits = in_lane_[number / 64][lane] & bits_from(number))
                return pages_[number / 64 * 64 + lowest_bit(bits)];
        }
        return nullptr;
    }

    /// Merges the pages that have lost most of their machines. It does a bounded amount of work for
    /// each. No tick may be under way.
    void tidy(Arena& arena) noexcept {
        if (!thinned_.empty()) [[unlikely]]
            tidy_thinned(arena);
    }

    void reset() noexcept;

private:
    static void put(SlotPage& page, MachineData& machine) noexcept;
    void add_page(Arena& arena);
    void note_thinned(SlotPage& page) noexcept;
    void tidy_thinned(Arena& arena) noexcept;
    void merge_with_next(Arena& arena, SlotPage& page) noexcept;
    void drop_page(SlotPage& page) noexcept;
    void leave_polled_lanes(const SlotPage& page) noexcept;
    void close_gaps() noexcept;

    /// Null where a page has gone.
    Array<SlotPage*> pages_;
    std::size_t page_count_ = 0;
    TwoWayList<SlotPage> in_order_;
    /// For each lane, a bit for each page that is in it, and how many are.
    Array<std::array<std::uint64_t, 4>> in_lane_;
    std::array<std::size_t, 4> pages_in_lane_{};
    /// The numbers of the pages that `tidy` is to look at.
    Array<std::uint32_t> thinned_;
};

} // namespace costate::detail
