#include "api/closing.hpp"

#include "base/ends.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"

namespace costate::detail {
namespace {

void destroy_machines(const CallScope& scope, bool only_detached) noexcept {
    for (const SlotPage* page = scope.scheduler().slots.newest_page(); page; page = page->older) {
        for (std::size_t slot = page->size; slot-- > 0;) {
            MachineData* machine = page->machines[slot];
            if (machine && (machine->detached || !only_detached)) {
                machine->requested.destroy = true;
                request_run(scope, *machine);
            }
        }
    }
}

} // namespace

void close_scheduler(SchedulerData& scheduler) noexcept {
    constexpr auto close_later = [](void* erased) {
        close_scheduler(*static_cast<SchedulerData*>(erased));
    };
    if (EndScope::postpones(close_later, &scheduler))
        return;
    const CallScope scope{Change::always(scheduler)};
    scheduler.closed = true;
    destroy_machines(scope, false);
    scheduler.hooks->posts.clear();
}

void stop_detached(SchedulerData& scheduler) noexcept {
    destroy_machines(CallScope{Change::always(scheduler)}, true);
}

} // namespace costate::detail
