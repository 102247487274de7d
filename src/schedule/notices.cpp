#include "schedule/notices.hpp"

namespace costate::detail {

void notify(SchedulerData& scheduler, const MachineData& machine, const Place& place,
            const Departure& from, const Frame* to, const Cause& cause) noexcept {
    const Transition transition{.at = scheduler.now(),
                                .id = machine.id,
                                .machine = name_of(machine),
                                .parent = plain_name(place.parent),
                                .from = plain_name(from.function),
                                .to = plain_name(to ? to->function : nullptr),
                                .cause = cause.name,
                                .file = from ? from.file : "",
                                .line = from ? from.line : 0,
                                .waited = cause.waited,
                                .depth = place.depth,
                                .region = place.region,
                                .finished = from.finished};
    const HookScope scope{scheduler};
    scheduler.hooks->observers.notify(transition, scheduler.hooks->faults);
}

} // namespace costate::detail
