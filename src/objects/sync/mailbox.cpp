#include "objects/sync/stock.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/claim.hpp>

namespace costate::detail {
namespace {

bool begin_mailbox(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    check_scheduler(scheduler, claim, *claim.stock, "a Mailbox");
    return take_or_enrol(machine, claim);
}

} // namespace

Channel* make_mailbox(SchedulerData& scheduler) {
    const ArenaScope scope{&scheduler};
    return new MailboxData;
}

void add_value(Channel& mailbox, Event* (*make)(void* context), void* context) {
    SchedulerData& scheduler = scheduler_of(&mailbox);
    const auto change = Change::begin(scheduler, Effect::alters);
    if (!change || !admit_event(*change))
        return;

    const Owned<Channel> pin{share(&mailbox)};
    auto& data = static_cast<MailboxData&>(mailbox);
    if (make) {
        const ArenaScope scope{&scheduler};
        Event& value = *make(context);
        value.channel = &mailbox;
        data.values.push(value);
    }
    ++data.count;
    data.request_hand_over();
}

void clear_values(Channel& mailbox) noexcept {
    if (!Change::always(scheduler_of(&mailbox)).unless_dropped(Effect::alters))
        return;
    const Owned<Channel> pin{share(&mailbox)};
    static_cast<MailboxData&>(mailbox).clear();
}

const WaitType wait_types::mailbox{.name = "mailbox",
                                   .begin = begin_mailbox,
                                   .rejoin = enrol_claim,
                                   .withdraw = withdraw_claim,
                                   .source = source_of_claim};

} // namespace costate::detail
