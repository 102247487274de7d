#include "waits/wait_type.hpp"

namespace costate::detail {

const WaitType wait_types::never{
    .name = "never", .begin = [](SchedulerData&, MachineData&, Wait&) { return false; }};

} // namespace costate::detail
