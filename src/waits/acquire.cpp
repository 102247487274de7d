// `co_await semaphore.acquire()`.

#include "schedule/listeners.hpp"
#include "schedule/stock.hpp"
#include "waits/wait_type.hpp"

namespace costate::detail {
namespace {

bool begin_acquire(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    check_scheduler(scheduler, claim, *claim.stock, "a Semaphore");
    return take_or_enrol(machine, claim);
}

} // namespace

const WaitType wait_types::acquire{.name = "acquire", .begin = begin_acquire};

} // namespace costate::detail
