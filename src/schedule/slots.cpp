#include "schedule/slots.hpp"

#include "base/bits.hpp"

#include <span>

namespace costate::detail {
namespace {

constexpr std::array polled_lanes{check_lane, update_lane, tween_lane};

/// Two neighbours with no more machines than this become one page.
constexpr std::size_t most_to_merge = SlotPage::capacity / 2;

void free_parts(SlotPage& page) noexcept {
    for (PollTable* table : page.tables) {
        if (table) {
            table->reset();
            Arena::deallocate(table);
        }
    }
    if (page.offers)
        Arena::deallocate(page.offers);
    if (page.speeds)
        Arena::deallocate(page.speeds);
}

/// Copies what `from` keeps for each of its machines to the next free slots of `to`.
void copy_parts(Arena& arena, const SlotPage& from, SlotPage& to) {
    if (from.offers && !to.offers)
        to.offers = &make_in<SlotPage::Offers>(arena);
    for (std::size_t slot = 0; slot < from.size; ++slot) {
        if (!from.machines[slot])
            continue;
        for (const Lane lane : polled_lanes) {
            const PollTable* table = from.tables[lane];
            if (!table || table->next_occupied(table->row(slot)) == table->row(slot).end)
                continue;
            if (!to.tables[lane])
                to.tables[lane] = &make_in<PollTable>(arena);
            to.tables[lane]->append_row(to.size, *table, table->row(slot));
            to.tables[lane]->listed = true;
        }
        if (from.speeds)
            to.need_speeds(arena)[to.size] = (*from.speeds)[slot];
        to.machines[to.size++] = from.machines[slot];
    }
}

} // namespace

SlotPage::Speeds& SlotPage::need_speeds(Arena& arena) {
    if (!speeds) {
        speeds = &make_in<Speeds>(arena);
        speeds->fill(1);
    }
    return *speeds;
}

void Slots::put(SlotPage& page, MachineData& machine) noexcept {
    machine.page = &page;
    machine.slot = page.size++;
    page.machines[machine.slot] = &machine;
    ++page.live;
}

void Slots::add_page(Arena& arena) {
    if (pages_.size() == in_lane_.size() * 64)
        in_lane_.push_back(arena, {});
    pages_.make_room(arena);
    auto& page = make_in<SlotPage>(arena);
    page.number = static_cast<std::uint32_t>(pages_.size());
    pages_.push_back(arena, &page);
    ++page_count_;
    in_order_.add(page);
    if (page.older)
        note_thinned(*page.older);
}

void Slots::remove(MachineData& machine) noexcept {
    SlotPage& page = *std::exchange(machine.page, nullptr);
    page.machines[machine.slot] = nullptr;
    if (--page.live % 8 == 0)
        note_thinned(page);
}

void Slots::note_thinned(SlotPage& page) noexcept {
    // Without the memory to note it, the gaps can stay.
    if (page.live <= most_to_merge && &page != in_order_.newest)
        attempt([&] { thinned_.push_back(Arena::of(&page), page.number); }, [] {});
}

void Slots::join(Lane lane, const SlotPage& page) noexcept {
    in_lane_[page.number / 64][lane] |= bit(page.number);
    ++pages_in_lane_[lane];
}

void Slots::leave(Lane lane, const SlotPage& page) noexcept {
    in_lane_[page.number / 64][lane] &= ~bit(page.number);
    --pages_in_lane_[lane];
}

void Slots::tidy_thinned(Arena& arena) noexcept {
    for (const std::uint32_t number : thinned_) {
        SlotPage* page = pages_[number];
        if (!page)
            continue;
        if (page->live == 0)
            drop_page(*page);
        else if (page->older && page->older->live + page->live <= int{most_to_merge})
            merge_with_next(arena, *page->older);
        else if (page->newer != in_order_.newest &&
                 page->live + page->newer->live <= int{most_to_merge})
            merge_with_next(arena, *page);
    }
    thinned_.resize(0);
    thinned_.shrink_towards(0);
    if (pages_.size() > 2 * page_count_ + 8)
        close_gaps();
}

void Slots::merge_with_next(Arena& arena, SlotPage& page) noexcept {
    SlotPage merged{};
    const auto copy_both = [&] {
        copy_parts(arena, page, merged);
        copy_parts(arena, *page.newer, merged);
    };
    if (!attempt(copy_both, [&] { free_parts(merged); }))
        return;

    drop_page(*page.newer);
    leave_polled_lanes(page);
    free_parts(page);
    page.tables = merged.tables;
    page.offers = merged.offers;
    page.speeds = merged.speeds;
    page.size = page.live = 0;
    page.machines = {};
    for (MachineData* machine : std::span{merged.machines}.first(merged.size))
        put(page, *machine);
    for (const Lane lane : polled_lanes) {
        if (page.tables[lane])
            join(lane, page);
    }
}

/// Frees a page, which must not be the newest.
void Slots::drop_page(SlotPage& page) noexcept {
    leave_polled_lanes(page);
    in_order_.remove(page);
    pages_[page.number] = nullptr;
    --page_count_;
    free_parts(page);
    Arena::deallocate(&page);
}

void Slots::leave_polled_lanes(const SlotPage& page) noexcept {
    for (const Lane lane : polled_lanes) {
        if (page.tables[lane] && page.tables[lane]->listed)
            leave(lane, page);
    }
}

/// This touches pages but no machine, so even for a million it is brief.
void Slots::close_gaps() noexcept {
    std::uint32_t count = 0;
    for (std::size_t number = 0; number < pages_.size(); ++number) {
        SlotPage* page = pages_[number];
        if (!page)
            continue;
        if (number != count) {
            page->number = count;
            pages_[count] = page;
            for (const Lane lane : polled_lanes) {
                if (in_lane_[number / 64][lane] & bit(number)) {
                    in_lane_[number / 64][lane] &= ~bit(number);
                    in_lane_[count / 64][lane] |= bit(count);
                }
            }
        }
        ++count;
    }
    pages_.resize(count);
    pages_.shrink_towards(count);
}

void Slots::reset() noexcept {
    for (SlotPage* page : pages_) {
        if (page) {
            free_parts(*page);
            Arena::deallocate(page);
        }
    }
    pages_.reset();
    in_lane_.reset();
    thinned_.reset();
    *this = {};
}

} // namespace costate::detail
