#include <costate/detail/claim.hpp>

#include "base/queue.hpp"
#include "run/hand_over.hpp"

namespace costate::detail {
namespace {

struct MailboxData final : ServedStock {
    ~MailboxData() override { clear(); }

    /// It is empty before any value's destructor runs, since that may use it.
    void clear() noexcept {
        count = 0;
        for (Queue<Event> old = std::exchange(values, {}); Event* value = old.pop();)
            drop(*value);
    }

    void fill(Claim& claim) noexcept override {
        static_cast<ValueClaim&>(claim).value.reset(values.pop());
    }

    /// A `Mailbox<void>` has only the count.
    Queue<Event> values;
};

} // namespace

Channel* make_mailbox(SchedulerData& scheduler) {
    const ArenaScope scope{&scheduler};
    return new MailboxData;
}

void add_value(Channel& mailbox, Event* (*make)(void* context), void* context) {
    SchedulerData& scheduler = scheduler_of(&mailbox);
    if (!admit_event(scheduler))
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
    const Owned<Channel> pin{share(&mailbox)};
    static_cast<MailboxData&>(mailbox).clear();
}

} // namespace costate::detail
