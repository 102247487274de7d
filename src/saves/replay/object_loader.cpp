#include "saves/replay/object_loader.hpp"

#include "saves/objects.hpp"
#include "saves/replay/replay.hpp"

#include <costate/stopwatch.hpp>
#include <costate/sync.hpp>

#include <fmt/format.h>

namespace costate::detail {
namespace {

bool is_stock(ValueKind kind) noexcept {
    return kind == ValueKind::mailbox || kind == ValueKind::semaphore;
}

template <class T>
bool assign_named(const SavedObject& saved, ValueReader& reader) {
    T& object = *static_cast<T*>(saved.named->address);
    object = T{};
    const Boxed value = reader.read_value(value_type<T>, *saved.value);
    if (value.get())
        object = std::move(*static_cast<T*>(value->value));
    return value.get();
}

} // namespace

void clear_events(SchedulerData& scheduler) noexcept {
    while (Event* event = scheduler.events.pop()) {
        ChannelData& channel = data_of(event->channel);
        if (is_stock(channel.type->kind)) {
            static_cast<Stock&>(channel).hand_over.queued = false;
        } else if (channel.type->kind == ValueKind::input &&
                   static_cast<InputEvent*>(event)->clears ==
                       static_cast<InputChannel&>(channel).clears) {
            // Its changes would wait for events that never come.
            clear_input(&channel);
        }
        discard(*event);
    }
}

SaveProblem ObjectLoader::problem_of(const SavedObject& object, std::string_view what) const {
    const std::string_view kind = word_for(object.kind);
    return {.kind = SaveProblem::Kind::diverged,
            .machine = {},
            .state = {},
            .file = {},
            .text = object.named ? fmt::format("the {} '{}' {}", kind, object.named->key, what)
                                 : fmt::format("a local {} {}", kind, what)};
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
    case ValueKind::time_group:
        static_cast<TimeGroupData*>(target)->speed = saved.speed;
        static_cast<TimeGroupData*>(target)->paused = saved.is_paused;
        return true;
    case ValueKind::input:
        restore_input(static_cast<InputChannel&>(channel_at(target)), *saved.input);
        return true;
    case ValueKind::mailbox:
        return restore_mailbox(saved, channel_at(target));
    case ValueKind::property:
        static_cast<PropertyData&>(channel_at(target)).version() = saved.count;
        return assign_property(channel_at(target), reader_, *saved.value);
    default:
        return true;
    }
}

bool ObjectLoader::restore_mailbox(const SavedObject& saved, Channel& mailbox) {
    auto& data = static_cast<MailboxData&>(mailbox);
    data.clear();
    if (!data.type->value) {
        data.count = static_cast<std::size_t>(saved.count);
        return true;
    }
    reader_.failure = "its values";
    for (const Json& json : saved.values) {
        const Boxed value = reader_.read_value(*data.type->value, json);
        if (!value.get())
            return false;
        Event& event = *data.type->make_event(value->value);
        event.channel = &mailbox;
        data.values.push(event);
        ++data.count;
    }
    return data.count == saved.count;
}

void ObjectLoader::restore_events(std::vector<SaveProblem>& problems) {
    clear_events(scheduler_);
    for (const SavedEvent& event : document_.events) {
        const SavedObject& object = document_.objects[event.object];
        void* target = bindings_.find_object(event.object, object.kind);
        if (target && !queue_event(event, channel_at(target)))
            problems.push_back(problem_of(object, "has lost an event with " + reader_.failure));
    }
    if (document_.has_idle_events) {
        const Owned<Channel> nobody{make_channel(scheduler_)};
        data_of(nobody.get()).type = &channel_type<ValueKind::signal, void>;
        queue_event({}, data_of(nobody.get()));
    }
}

bool ObjectLoader::queue_event(const SavedEvent& saved, ChannelData& channel) {
    const ChannelType& type = *channel.type;
    Event* event = nullptr;
    if (is_stock(type.kind)) {
        HandOver& hand_over = static_cast<Stock&>(channel).hand_over;
        hand_over.queued = true;
        hand_over.next = nullptr;
        event = &hand_over;
    } else if (type.kind == ValueKind::input) {
        auto& input = static_cast<InputChannel&>(channel);
        event = new InputEvent{input.clears};
        --input.held_back;
    } else if (!type.value) {
        event = type.make_event(nullptr);
    } else {
        const Boxed value = reader_.read_value(*type.value, *saved.value);
        if (!value.get())
            return false;
        event = type.make_event(value->value);
        if (type.kind == ValueKind::property)
            static_cast<PropertyChange*>(event)->version = saved.version;
    }
    event->channel = share(&channel);
    scheduler_.events.push(*event);
    return true;
}

void ObjectLoader::check_permits(std::vector<SaveProblem>& problems) const {
    for (std::size_t number = 0; number < document_.objects.size(); ++number) {
        void* target = bindings_.find_object(number, ValueKind::semaphore);
        const SavedObject& saved = document_.objects[number];
        const std::size_t held = target ? static_cast<PermitSource&>(channel_at(target)).held() : 0;
        if (target && held != saved.count) {
            problems.push_back(problem_of(
                saved, fmt::format("had {} permits out, and now has {}. Name each Permit that the "
                                   "game keeps outside its states, and make a local that holds one "
                                   "from one checkpoint to the next Saved",
                                   saved.count, held)));
        }
    }
}

void ObjectLoader::request_hand_overs() const noexcept {
    for (std::size_t number = 0; number < document_.objects.size(); ++number) {
        if (void* target = bindings_.objects[number].target;
            target && is_stock(document_.objects[number].kind))
            static_cast<Stock&>(channel_at(target)).request_hand_over();
    }
}

} // namespace costate::detail
