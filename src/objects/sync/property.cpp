#include "objects/sync/property.hpp"

#include "schedule/listeners.hpp"
#include "schedule/recorder.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/property_wait.hpp>

#include <memory>

namespace costate::detail {
namespace {

bool begin_property(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& listener = static_cast<PropertyListener&>(wait);
    check_scheduler(scheduler, listener, *listener.channel, "a Property");
    if (listener.look(listener))
        return true;
    enrol_listener(scheduler, machine, listener);
    return false;
}

void rejoin_property(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_listener(scheduler, machine, static_cast<Listener&>(wait));
}

/// The description tells this wait from the `until` that is polled.
WaitDescription describe_property(const MachineData&, const Wait&) {
    return {"property", {}, {}};
}

} // namespace

Channel* make_property(SchedulerData& scheduler, Event* (*make)(void* context), void* context) {
    const ArenaScope scope{&scheduler};
    auto data = std::make_unique<PropertyData>();
    data->present.reset(make(context));
    data->present->channel = data.get();
    return data.release();
}

void set_property(Channel& property, Event* (*copy)(void* context), void (*assign)(void* context),
                  void* context) {
    if (!Change::begin(scheduler_of(&property), Effect::alters))
        return;
    // Each wait has a share of the channel, even a frozen one, so a lone share means no waits.
    const bool may_be_awaited = property.references > 1;
    // The old value's destructor may destroy the `Property`.
    const Owned<Channel> pin{share(&property)};
    if (may_be_awaited)
        post(&property, copy, context);
    const ArenaScope scope{&scheduler_of(&property)};
    assign(context);
}

void ask_value(Channel& property) {
    RecordedBody* body = recorded_body();
    if (!body) [[likely]]
        return;
    auto& data = static_cast<PropertyData&>(property);
    body->recall_value(property);
    body->note(Query::get, {.object = &data.identity}, *data.type->value,
               data.type->value_in(*data.present));
}

const WaitType wait_types::property_until{.name = "until",
                                          .begin = begin_property,
                                          .rejoin = rejoin_property,
                                          .describe = describe_property,
                                          .source = source_of_listener};

const WaitType wait_types::until_equal{.name = "until_equal",
                                       .begin = begin_property,
                                       .rejoin = rejoin_property,
                                       .source = source_of_listener};

} // namespace costate::detail
