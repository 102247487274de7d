#pragma once

#include "schedule/scheduler_data.hpp"

#include <costate/stopwatch.hpp>

namespace costate::detail {

inline Stopwatch start_stopwatch(MachineData& machine) {
    // The clock has to outlast the machine, whose end cannot allocate.
    machine.need_extras();
    return Access::make<Stopwatch>(share(&machine), origin(scheduler_of(&machine), machine));
}

} // namespace costate::detail
