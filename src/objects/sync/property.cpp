
#include "schedule/listeners.hpp"
#include "schedule/recorder.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/property_wait.hpp>

#include <memory>

namespace costate::detail {
namespace {

struct PropertyData final : ChannelData {
    static std::uint64_t& version_of(Event& value) noexcept {
        return static_cast<PropertyChange&>(value).version;
    }

    void fields(Fields& fields) override {
        fields.number("version", version_of(*present), 1, largest_count);
        if (const Boxed value = fields.value("value", present.get()); value.get())
            type->assign(*present, value->value, *fields.displaced);
    }

    Event* event_fields(Fields& fields, Event* queued) override {
        std::uint64_t version = queued ? version_of(*queued) : 0;
        fields.count("version", version);
        Event* read = ChannelData::event_fields(fields, queued);
        if (read)
            version_of(*read) = version;
        return read;
    }

    Owned<Event> present;
};

void listener_fields(PropertyListener& listener, Fields& fields) {
    if (fields.has("version", true))
        fields.count("version", listener.first_version);
}

/// A property that the save does not have counts its versions from elsewhere.
bool settle_property(Wait& wait) noexcept {
    auto& listener = static_cast<PropertyListener&>(wait);
    Event& present = *static_cast<PropertyData&>(*listener.channel).present;
    listener.first_version = std::min(listener.first_version, PropertyData::version_of(present));
    return true;
}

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

constexpr WaitType as_property_wait(WaitType type) noexcept {
    type.size = sizeof(PropertyListener);
    type.begin = begin_property;
    type.rejoin = rejoin_property;
    type.source = source_of_listener;
    type.fields = fields_of<PropertyListener, listener_fields>;
    type.settle = settle_property;
    type.clear = [](Wait& wait) noexcept {
        auto& listener = static_cast<PropertyListener&>(wait);
        listener.judge = nullptr;
        listener.look = nullptr;
        listener.links = {};
        listener.first_version = 0;
    };
    type.keeps_events = true;
    return type;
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
    body->recall_value(data, *data.present);
    body->note(Query::get, {.object = &data.identity}, *data.type->value,
               data.type->value_in(*data.present));
}

const WaitType wait_types::property_until =
    as_property_wait({.name = "until", .saved_name = "property", .describe = describe_property});
const WaitType wait_types::until_equal = as_property_wait({.name = "until_equal"});

} // namespace costate::detail
