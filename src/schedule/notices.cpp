#include "schedule/notices.hpp"

namespace costate::detail {

void notify(SchedulerData& scheduler, const MachineData& machine, const Place& place,
            const Departure& from, const Frame* to, const Cause& cause) noexcept {
    const bool timed = cause.label == Label::after || cause.label == Label::over;
    scheduler.hooks->notify({.at = scheduler.now(),
                             .id = machine.id,
                             .machine = name_of(machine),
                             .parent = plain_name(place.parent),
                             .from = plain_name(from.function),
                             .to = plain_name(to ? to->function : nullptr),
                             .cause = name_of(cause.label),
                             .file = from ? from.file : "",
                             .line = from ? from.line : 0,
                             .waited = timed ? cause.waited : Duration::zero(),
                             .depth = place.depth,
                             .region = place.region,
                             .finished = cause.finished});
}

} // namespace costate::detail
