#include "run/sweep.hpp"

#include "base/bits.hpp"
#include "base/prefetch.hpp"
#include "run/runner.hpp"

#include <array>
#include <cstring>

namespace costate::detail {
namespace {

/// One step's way through the pages of its lane.
class LaneSweep {
public:
    LaneSweep(SchedulerData& scheduler, Lane lane) noexcept
        : scheduler_(scheduler), sweep_(scheduler.sweep), lane_(lane) {
        plain_dt_.fill(static_cast<float>(scheduler.dt_seconds));
    }

    void sweep_page(SlotPage& page) noexcept {
        PollTable& table = *page.tables[lane_];
        sweep_.page = &page;
        sweep_.table = &table;
        prefetch_after(page);
        for (std::size_t cell = 0; cell < table.size();)
            cell = sweep_group(page, table, cell);

        std::uint64_t any_occupied = 0;
        for (std::size_t cell = 0; cell < table.size(); cell += 64) {
            table.group(cell).sitting_out = 0;
            any_occupied |= table.group(cell).occupied;
        }
        if (any_occupied == 0) {
            table.listed = false;
            scheduler_.slots.leave(lane_, page);
        }
    }

private:
    void prefetch_after(const SlotPage& page) const noexcept {
        const SlotPage* next = page.next;
        const PollTable* table = next ? next->tables[lane_] : nullptr;
        if (!table || !table->listed)
            return;
        prefetch(&table->group(0), offsetof(PollGroup, leaves));
        if (next->next) {
            prefetch(next->next->tables[lane_]);
            prefetch(next->next->next);
        }
    }

    /// Goes on from `cell` to the end of its group, or until the table may have changed. Returns
    /// the cell to go on from.
    std::size_t sweep_group(SlotPage& page, PollTable& table, std::size_t cell) noexcept {
        PollGroup& group = table.group(cell);
        const std::size_t first_cell = cell - cell % 64;
        sweep_.first_cell = first_cell;
        std::uint64_t bits = group.occupied & ~group.sitting_out & bits_from(cell);
        sweep_.arguments = arguments_for(page, group, bits);

        while (bits != 0) {
            bool ended = false;
            sweep_.disturbed = false;
            sweep_.group = &group;
            const bool returned = attempt(
                [&] {
                    const std::size_t index = lowest_bit(bits);
                    ended = group.polls[index].call(group.polls.data(), index, bits & (bits - 1),
                                                    sweep_);
                },
                [&] { thrown_ = std::current_exception(); });
            if (!ended && returned && !sweep_.disturbed)
                break;

            MachineData& machine = sweep_.machine();
            const std::size_t slot = machine.slot;
            const std::size_t size = table.size();
            const std::size_t offset = sweep_.disturbed
                                           ? unpin(table, slot)
                                           : first_cell + sweep_.index() - table.row(slot).begin;
            sweep_.group = nullptr;
            sweep_.turn = machine.id;
            Runner{scheduler_, machine}.finish_polls(lane_, offset, ended, thrown_);
            sweep_.turn = 0;

            cell = table.row(slot).end;
            if (sweep_.disturbed || table.size() != size || cell >= first_cell + 64)
                return cell;
            bits &= bits_from(cell);
        }
        sweep_.group = nullptr;
        return first_cell + 64;
    }

    /// Returns where in its row the poll is that disturbed the sweep.
    std::size_t unpin(PollTable& table, std::size_t slot) const noexcept {
        table.poll(table.row(slot).begin + sweep_.disturbed_at) = *sweep_.current;
        table.unpin();
        return sweep_.disturbed_at;
    }

    const float* arguments_for(const SlotPage& page, const PollGroup& group,
                               std::uint64_t bits) noexcept {
        if (lane_ == check_lane || (lane_ == update_lane && page.scaled == 0))
            return plain_dt_.data();
        // In one loop, the cache misses of many machines overlap.
        for (; bits != 0; bits &= bits - 1) {
            const std::size_t index = lowest_bit(bits);
            arguments_[index] = argument_for(scheduler_, lane_, *page.machines[group.slots[index]],
                                             *group.leaves[index]);
        }
        return arguments_.data();
    }

    SchedulerData& scheduler_;
    PageSweep& sweep_;
    Lane lane_;
    std::exception_ptr thrown_;
    std::array<float, 64> plain_dt_;
    std::array<float, 64> arguments_;
};

} // namespace

void sweep_lane(SchedulerData& scheduler, Lane lane) noexcept {
    SlotPage* page = scheduler.slots.next_page(lane, 0);
    if (!page)
        return;
    LaneSweep sweep{scheduler, lane};
    for (; page; page = scheduler.slots.next_page(lane, page->number + std::size_t{1}))
        sweep.sweep_page(*page);
}

} // namespace costate::detail
