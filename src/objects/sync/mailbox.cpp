#include "objects/sync/stock.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/claim.hpp>

#include <limits>

namespace costate::detail {
namespace {

struct MailboxData final : Stock {
    ~MailboxData() override { clear(); }

    /// It is empty before any value's destructor runs, since that may use it.
    void clear() noexcept {
        count = 0;
        for (Queue<Event> old = std::exchange(values, {}); Event* value = old.pop();)
            drop(*value);
    }

    /// `value` is null for a `Mailbox<void>`.
    void add(Event* value) noexcept {
        if (value) {
            value->channel = this;
            values.push(*value);
        }
        ++count;
    }

    void fill(Claim& claim) noexcept override {
        static_cast<ValueClaim&>(claim).value.reset(values.pop());
    }

    void fields(Fields& fields) override {
        if (fields.reads())
            clear();
        std::size_t saved = count;
        fields.number("count", saved, 0, std::numeric_limits<std::int32_t>::max());
        const Event* next = values.first;
        const std::size_t listed = fields.list("values", type->value ? saved : 0, [&](std::size_t) {
            const Boxed value = fields.value("", next ? std::exchange(next, next->next) : nullptr);
            if (value.get())
                add(type->make_event(value->value));
        });
        const bool has_values =
            type->value || (fields.job == Fields::Job::check && fields.has("values", false));
        fields.require(listed == saved || !has_values, "values",
                       "as many values as \"count\" says");
        if (!type->value)
            count = saved;
    }

    /// A `Mailbox<void>` has only the count.
    Queue<Event> values;
};

void give_value_back(Wait& wait) noexcept {
    auto& claim = static_cast<ValueClaim&>(wait);
    auto& mailbox = static_cast<MailboxData&>(stock_of(claim));
    if (Event* value = claim.value.release())
        mailbox.values.push_front(*value);
    else if (mailbox.type->value)
        return;
    ++mailbox.count;
    mailbox.request_hand_over();
}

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
    const ArenaScope scope{&scheduler};
    data.add(make ? make(context) : nullptr);
    data.request_hand_over();
}

void clear_values(Channel& mailbox) noexcept {
    if (!Change::always(scheduler_of(&mailbox)).unless_dropped(Effect::alters))
        return;
    const Owned<Channel> pin{share(&mailbox)};
    static_cast<MailboxData&>(mailbox).clear();
}

const WaitType wait_types::mailbox = as_claim({.name = "mailbox",
                                               .size = sizeof(ValueClaim),
                                               .begin = begin_mailbox,
                                               .give_back = give_value_back});

} // namespace costate::detail
