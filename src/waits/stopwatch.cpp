#include "waits/wait_type.hpp"

#include <costate/detail/promise.hpp>
#include <costate/stopwatch.hpp>

namespace costate::detail {
namespace {

bool begin_stopwatch(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    // The clock must be able to stop when the machine is destroyed, which cannot allocate.
    machine.need_extras();
    static_cast<StartStopwatch&>(wait).started =
        Access::make<Stopwatch>(share(&machine), origin(scheduler, machine));
    return true;
}

} // namespace

const WaitType wait_types::stopwatch{.name = "stopwatch", .begin = begin_stopwatch};

} // namespace costate::detail
