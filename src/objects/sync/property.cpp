#include <costate/detail/property_wait.hpp>

#include "objects/sync/property.hpp"
#include "schedule/recorder.hpp"

#include <memory>

namespace costate::detail {

Channel* make_property(SchedulerData& scheduler, Event* (*make)(void* context), void* context) {
    const ArenaScope scope{&scheduler};
    auto data = std::make_unique<PropertyData>();
    data->present.reset(make(context));
    data->present->channel = data.get();
    return data.release();
}

void set_property(Channel& property, Event* (*copy)(void* context), void (*assign)(void* context),
                  void* context) {
    if (scheduler_of(&property).is_replaying())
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

} // namespace costate::detail
