#include <costate/detail/claim.hpp>

#include "objects/sync/stocks.hpp"

namespace costate::detail {

Channel* make_mailbox(SchedulerData& scheduler) {
    const ArenaScope scope{&scheduler};
    return new MailboxData;
}

void add_value(Channel& mailbox, Event* (*make)(void* context), void* context) {
    SchedulerData& scheduler = scheduler_of(&mailbox);
    if (scheduler.is_replaying() || !admit_event(scheduler))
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
    if (scheduler_of(&mailbox).is_replaying())
        return;
    const Owned<Channel> pin{share(&mailbox)};
    static_cast<MailboxData&>(mailbox).clear();
}

} // namespace costate::detail
