// `co_await semaphore.acquire()`.

#include "objects/sync/stock.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

namespace costate::detail {
namespace {

bool begin_acquire(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    check_scheduler(scheduler, claim, *claim.stock, "a Semaphore");
    // A hand-over is counted in the extras, and must not fail for want of memory.
    if (stock_of(claim).spare() == 0)
        machine.need_extras();
    return take_or_enrol(machine, claim);
}

} // namespace

const WaitType wait_types::acquire{.name = "acquire",
                                   .begin = begin_acquire,
                                   .rejoin = enrol_claim,
                                   .withdraw = withdraw_claim,
                                   .source = source_of_claim};

} // namespace costate::detail
