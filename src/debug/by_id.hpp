#pragma once

// Finds machines by id, which counts up through the slots. A pointer would not survive a rewind.

#include "schedule/scheduler_data.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace costate::detail::debug {

/// The id of the page's last machine. Zero if it has none.
inline std::uint64_t last_id_in(const SlotPage* page) noexcept {
    for (std::size_t slot = page ? page->size : 0; slot-- > 0;) {
        if (page->machines[slot])
            return page->machines[slot]->id;
    }
    return 0;
}

/// Visits the machines from id `first` on, for as long as `visit` returns true.
template <std::predicate<MachineData&> Visit>
void visit_from(const SchedulerData& scheduler, std::uint64_t first, Visit visit) {
    const auto& pages = scheduler.slots.pages();
    std::size_t low = 0;
    for (std::size_t high = pages.size(); low < high;) {
        const std::size_t middle = (low + high) / 2;
        std::size_t probe = middle;
        while (probe < high && last_id_in(pages[probe]) == 0)
            ++probe;
        if (probe < high && last_id_in(pages[probe]) < first)
            low = probe + 1;
        else
            high = middle;
    }
    for (; low < pages.size(); ++low) {
        for (std::size_t slot = 0; pages[low] && slot < pages[low]->size; ++slot) {
            MachineData* machine = pages[low]->machines[slot];
            if (machine && machine->id >= first && !visit(*machine))
                return;
        }
    }
}

/// Null if it has been destroyed.
inline MachineData* machine_with_id(const SchedulerData& scheduler, std::uint64_t id) noexcept {
    MachineData* found = nullptr;
    visit_from(scheduler, id, [&](MachineData& machine) {
        found = machine.id == id ? &machine : nullptr;
        return false;
    });
    return found;
}

} // namespace costate::detail::debug
