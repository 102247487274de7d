// `co_await mailbox`.

#include "objects/sync/stock.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

namespace costate::detail {
namespace {

bool begin_mailbox(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    check_scheduler(scheduler, claim, *claim.stock, "a Mailbox");
    return take_or_enrol(machine, claim);
}

} // namespace

const WaitType wait_types::mailbox{.name = "mailbox",
                                   .begin = begin_mailbox,
                                   .rejoin = enrol_claim,
                                   .withdraw = withdraw_claim,
                                   .source = source_of_claim};

} // namespace costate::detail
