#include "schedule/heap_check.hpp"

#include "machine/tree.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {
namespace {

// Set once, before `main`.
constinit const HeapCheck* installed = nullptr;

} // namespace

const HeapCheck* heap_check() noexcept {
    return installed;
}

void install_heap_check(const HeapCheck& check) noexcept {
    installed = &check;
}

std::optional<Site> rewindable_site() noexcept {
    const SchedulerData* scheduler = current_scheduler();
    if (!scheduler || !scheduler->ownership.tracked)
        return std::nullopt;
    const MachineData* machine = scheduler->current_machine();
    return machine ? site_of(*machine) : Site{};
}

void note_owner(const void* object, std::size_t size) noexcept {
    if (installed && current_arena && current_arena->ownership.tracked)
        installed->note_owner({static_cast<const std::byte*>(object), size});
}

} // namespace costate::detail
