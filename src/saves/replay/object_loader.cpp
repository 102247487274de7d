#include "saves/replay/object_loader.hpp"

#include "run/keeping.hpp"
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

SaveProblem problem_of(const SavedObject& object, std::string_view what) {
    const std::string_view kind = word_for(object.kind);
    return divergence({}, {},
                      object.named ? fmt::format("the {} '{}' {}", kind, object.named->key, what)
                                   : fmt::format("a local {} {}", kind, what));
}

bool restore(const SavedObject& saved, void* target, ValueReader& reader) {
    switch (saved.kind) {
    case ValueKind::stopwatch:
        return assign_named<Stopwatch>(saved, reader);
    case ValueKind::permit:
        return assign_named<Permit>(saved, reader);
    case ValueKind::hold:
        return assign_named<Hold>(saved, reader);
    case ValueKind::machine:
    case ValueKind::resumable:
        return true;
    default:
        const ValueType* type = is_channel(saved.kind) ? channel_at(target).type->value : nullptr;
        FieldReader fields{Fields::Job::read, saved.json, reader, type};
        object_fields(saved.kind, target, fields);
        return !fields.has_lost;
    }
}

/// Null if its value is lost.
Event* read_event(const Field& json, ChannelData& channel, ValueReader& reader) {
    FieldReader fields{Fields::Job::read, json, reader, channel.type->value};
    Event* event = channel.event_fields(fields, nullptr);
    if (event)
        event->channel = share(&channel);
    return event;
}

/// What the machine keeps for its state with `layer` others below it. Null if that is missing.
KeptEvents* kept_for(MachineData& machine, std::size_t layer) {
    Extras& extras = machine.need_extras();
    if (!machine.root || layer >= extras.pushes)
        return machine.root && layer == extras.pushes ? &extras.kept : nullptr;
    PushedState* pushed = extras.pushed;
    for (std::size_t below = extras.pushes - 1; below > layer; --below)
        pushed = pushed->below;
    return &pushed->kept;
}

} // namespace

void clear_events(SchedulerData& scheduler) noexcept {
    while (Event* event = scheduler.events.pop()) {
        if (ChannelData& channel = data_of(event->channel); !channel.is_stale(*event))
            channel.forget_events();
        discard(*event);
    }
}

void restore_objects(LoadBindings& bindings, ValueReader& reader,
                     std::vector<SaveProblem>* problems) {
    for (std::size_t number = 0; number < bindings.objects.size(); ++number) {
        const SavedObject& saved = bindings.document.objects[number];
        void* target = bindings.find_object(number, saved.kind);
        if ((target || !has_identity(saved.kind)) && !restore(saved, target, reader) && problems)
            problems->push_back(problem_of(saved, "has lost " + reader.failure));
        // Version 1 does not say who suspended an input, and it stayed so through any load.
        if (target && saved.kind == ValueKind::input && bindings.document.is_version_1) {
            auto& input = static_cast<InputChannel&>(channel_at(target));
            input.is_suspended_by_machine = input.suspended_at.has_value();
        }
    }
}

void restore_events(LoadBindings& bindings, ValueReader& reader,
                    std::vector<SaveProblem>& problems) {
    clear_events(bindings.scheduler);
    const auto read = [&](const SavedEvent& saved) {
        ChannelData* channel = bindings.find_channel(saved.object);
        Event* event = channel ? read_event(saved.json, *channel, reader) : nullptr;
        if (channel && !event)
            problems.push_back(problem_of(bindings.document.objects[saved.object],
                                          "has lost an event with " + reader.failure));
        return event;
    };
    for (const SavedEvent& saved : bindings.document.events) {
        if (Event* event = read(saved))
            bindings.scheduler.events.push(*event);
    }
    for (std::size_t place = 0; place < bindings.machines.size(); ++place) {
        for (const SavedEvent& saved : bindings.document.machines[place].kept) {
            KeptEvents* kept = kept_for(*bindings.machines[place].data, saved.layer);
            if (Event* event = kept ? read(saved) : nullptr)
                undo_on_failure([&] { add_kept(*kept, *event); }, [&] { discard(*event); });
        }
    }
    if (bindings.document.has_idle_events) {
        const Owned<Channel> nobody{make_channel(bindings.scheduler)};
        data_of(nobody.get()).type = &channel_type<ValueKind::signal, void>;
        bindings.scheduler.events.push(
            *read_event({nullptr, "events"}, data_of(nobody.get()), reader));
    }
}

void report_mismatches(LoadBindings& bindings, ValueReader& reader,
                       std::vector<SaveProblem>& problems) {
    for (std::size_t number = 0; number < bindings.objects.size(); ++number) {
        const SavedObject& saved = bindings.document.objects[number];
        FieldReader fields{Fields::Job::read, saved.json, reader};
        ChannelData* channel = bindings.find_channel(number);
        if (const auto mismatch = channel ? channel->find_mismatch(fields) : ""; !mismatch.empty())
            problems.push_back(problem_of(saved, mismatch));
    }
}

HeldKeys find_held_keys(const LoadBindings& bindings) {
    HeldKeys held;
    for (std::size_t number = 0; number < bindings.objects.size(); ++number) {
        if (!bindings.find_object(number, ValueKind::input))
            continue;
        std::vector<HeldKey>& keys = held.emplace_back(number, std::vector<HeldKey>{}).second;
        for (const ActionState& action :
             static_cast<InputChannel*>(bindings.find_channel(number))->actions) {
            if (action.fed.amount > 0)
                keys.push_back({action.id, action.fed});
        }
    }
    return held;
}

} // namespace costate::detail
