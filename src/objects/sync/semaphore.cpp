#include "objects/sync/semaphore.hpp"

#include "objects/sync/stock.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/claim.hpp>

#include <cstdint>
#include <utility>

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

Channel* make_semaphore(SchedulerData& scheduler, std::intmax_t permits) {
    if (!std::in_range<std::size_t>(permits)) {
        refuse("a Semaphore was given a negative or overflowing number of permits. Pass zero or "
               "more, and check the arithmetic that gives it");
    }
    const ArenaScope scope{&scheduler};
    return new PermitSource{static_cast<std::size_t>(permits)};
}

void drop(PermitSource& source) noexcept {
    const Owned<Channel> share{&source};
    source.overdrawn > 0 ? --source.overdrawn : ++source.count;
    source.request_hand_over();
}

const WaitType wait_types::acquire{.name = "acquire",
                                   .begin = begin_acquire,
                                   .rejoin = enrol_claim,
                                   .withdraw = withdraw_claim,
                                   .source = source_of_claim};

} // namespace costate::detail
