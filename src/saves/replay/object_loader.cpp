#include "saves/replay/object_loader.hpp"

#include "saves/check/field_reader.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"

#include <costate/stopwatch.hpp>
#include <costate/sync.hpp>

#include <fmt/format.h>

namespace costate::detail {
namespace {

template <class T>
bool assign_named(const SavedObject& saved, ValueReader& reader) {
    T& object = *static_cast<T*>(saved.named->address);
    object = T{};
    const Boxed value = reader.read_value(value_type<T>, saved.json["value"].json());
    if (value.get())
        object = std::move(*static_cast<T*>(value->value));
    return value.get();
}

} // namespace

void clear_events(SchedulerData& scheduler) noexcept {
    while (Event* event = scheduler.events.pop()) {
        if (ChannelData& channel = data_of(event->channel); !channel.is_stale(*event))
            channel.forget_events();
        discard(*event);
    }
}

SaveProblem ObjectLoader::problem_of(const SavedObject& object, std::string_view what) const {
    const std::string_view kind = word_for(object.kind);
    return divergence({}, {},
                      object.named ? fmt::format("the {} '{}' {}", kind, object.named->key, what)
                                   : fmt::format("a local {} {}", kind, what));
}

void ObjectLoader::restore_objects(std::vector<SaveProblem>* problems) {
    for (std::size_t number = 0; number < document_.objects.size(); ++number) {
        const SavedObject& saved = document_.objects[number];
        void* target = bindings_.find_object(number, saved.kind);
        if ((target || !has_identity(saved.kind)) && !restore(saved, target) && problems)
            problems->push_back(problem_of(saved, "has lost " + reader_.failure));
    }
}

bool ObjectLoader::restore(const SavedObject& saved, void* target) {
    switch (saved.kind) {
    case ValueKind::stopwatch:
        return assign_named<Stopwatch>(saved, reader_);
    case ValueKind::permit:
        return assign_named<Permit>(saved, reader_);
    case ValueKind::hold:
        return assign_named<Hold>(saved, reader_);
    case ValueKind::machine:
    case ValueKind::resumable:
        return true;
    default:
        const ValueType* type = is_channel(saved.kind) ? channel_at(target).type->value : nullptr;
        FieldReader fields{Fields::Job::read, saved.json, reader_, type};
        object_fields(saved.kind, target, fields);
        return !fields.has_lost;
    }
}

void ObjectLoader::restore_events(std::vector<SaveProblem>& problems) {
    clear_events(scheduler_);
    for (const auto& [number, json] : document_.events) {
        ChannelData* channel = bindings_.find_channel(number);
        if (channel && !queue_event(json, *channel))
            problems.push_back(
                problem_of(document_.objects[number], "has lost an event with " + reader_.failure));
    }
    if (document_.has_idle_events) {
        const Owned<Channel> nobody{make_channel(scheduler_)};
        data_of(nobody.get()).type = &channel_type<ValueKind::signal, void>;
        queue_event({nullptr, "events"}, data_of(nobody.get()));
    }
}

bool ObjectLoader::queue_event(const Field& json, ChannelData& channel) {
    FieldReader fields{Fields::Job::read, json, reader_, channel.type->value};
    Event* event = channel.event_fields(fields, nullptr);
    if (event) {
        event->channel = share(&channel);
        scheduler_.events.push(*event);
    }
    return event != nullptr;
}

void ObjectLoader::report_mismatches(std::vector<SaveProblem>& problems) {
    for (std::size_t number = 0; number < document_.objects.size(); ++number) {
        FieldReader fields{Fields::Job::read, document_.objects[number].json, reader_};
        ChannelData* channel = bindings_.find_channel(number);
        if (const auto mismatch = channel ? channel->find_mismatch(fields) : ""; !mismatch.empty())
            problems.push_back(problem_of(document_.objects[number], mismatch));
    }
}

void ObjectLoader::request_hand_overs() const noexcept {
    for (std::size_t number = 0; number < document_.objects.size(); ++number) {
        if (ChannelData* channel = bindings_.find_channel(number))
            channel->request_hand_over();
    }
}

} // namespace costate::detail
