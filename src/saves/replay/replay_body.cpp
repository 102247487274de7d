#include "saves/replay/replay_body.hpp"

#include "saves/objects.hpp"

#include <algorithm>

namespace costate::detail {

void Replay::Body::go_to_next_step() noexcept {
    ++step_;
    used_.clear();
    first_unused_ = 0;
}

void Replay::Body::differ(std::string_view how, std::string_view detail) noexcept {
    if (difference.empty() && !attempt([&] { difference.assign(how).append(detail); }, [] {}))
        difference = "out of memory";
}

template <class Predicate>
const SavedAnswer* Replay::Body::take_first(Predicate matches) {
    const std::vector<SavedAnswer>& answers = step().answers;
    used_.resize(answers.size());
    while (first_unused_ < answers.size() && used_[first_unused_])
        ++first_unused_;
    for (std::size_t index = first_unused_; index < answers.size(); ++index) {
        if (!used_[index] && matches(answers[index])) {
            used_[index] = true;
            return &answers[index];
        }
    }
    return nullptr;
}

// Answers are found by what was asked of whom, not only by their order, since code that checks
// `replaying()` asks less the second time.
const SavedAnswer* Replay::Body::take_answer(Query query, const Subject& subject) {
    const LoadBindings& bindings = replay_.bindings_;
    const auto machine =
        subject.machine ? bindings.document.find_machine(subject.machine->id) : std::nullopt;
    const auto object = subject.object ? bindings.number_of(*subject.object) : std::nullopt;
    const auto is_asked = [&](const SavedAnswer& answer) {
        return answer.query == query && answer.action == subject.action;
    };
    if (const SavedAnswer* exact = take_first([&](const SavedAnswer& answer) {
            return is_asked(answer) && answer.machine == machine && answer.object == object;
        }))
        return exact;
    // One of the two does not know whom: a spawn gives an empty `Machine`, for example. Or
    // the `Machine` has been given another machine since.
    return take_first([&](const SavedAnswer& answer) {
        return is_asked(answer) &&
               ((!answer.machine && !answer.object) || (!subject.machine && !subject.object) ||
                (answer.machine && subject.machine));
    });
}

const SavedAnswer* Replay::Body::take_made(ValueKind kind) {
    return take_first([kind](const SavedAnswer& answer) {
        return answer.query == Query::made && answer.kind == kind;
    });
}

Boxed Replay::Body::recall(Query query, const Subject& subject, const ValueType& type) {
    const SavedAnswer* answer = nullptr;
    Boxed value;
    const auto read = [&] {
        answer = take_answer(query, subject);
        if (answer)
            value = replay_.reader_.read_value(type, *answer->value);
    };
    if (!attempt(read, [] {}))
        differ("ran out of memory");
    else if (answer && !value.get())
        differ("met ", replay_.reader_.failure);
    else if (!answer && query == Query::saved)
        differ("made a Saved local that the save does not have");
    return value;
}

MachineData* Replay::Body::recall_machine() noexcept {
    const SavedAnswer* made = nullptr;
    attempt([&] { made = take_made(ValueKind::machine); }, [&] { differ("ran out of memory"); });
    return made && made->machine ? replay_.bindings_.hand_out(*made->machine) : nullptr;
}

MachineData* Replay::Body::find_machine(std::uint64_t id) const noexcept {
    const auto place = replay_.document_.find_machine(id);
    return place ? replay_.bindings_.machines[*place].data : nullptr;
}

void Replay::Body::recall_value(Channel& property, Event& present) {
    ChannelData& data = data_of(&property);
    const SavedAnswer* answer = take_answer(Query::get, {.object = &data.identity});
    if (!answer || &scheduler_of(&property) != &scheduler)
        return;
    auto& others = replay_.other_properties_;
    if (!replay_.bindings_.number_of(&property) &&
        std::ranges::none_of(others, [&](const auto& each) { return each.present == &present; })) {
        others.push_back(
            {Owned<Channel>{share(&property)}, &present,
             replay_.plain_values_.value(*data.type->value, data.type->value_in(present))});
    }
    if (!replay_.assign_value(present, *answer->value))
        differ("met ", replay_.reader_.failure);
}

void Replay::Body::note_made(ValueKind kind, void* object, void* handle) noexcept {
    Recording::note_made(kind, object, handle);
    if (kind == ValueKind::machine || !scheduler.contains(object))
        return;
    const auto bind = [&] {
        const SavedAnswer* made = take_made(kind);
        if (!made || !made->object || replay_.document_.objects[*made->object].named ||
            replay_.bindings_.objects[*made->object].target)
            return;
        replay_.bindings_.bind_object(*made->object, object, handle);
        if (kind == ValueKind::resumable)
            resumables.push_back(*made->object);
    };
    attempt(bind, [&] { differ("ran out of memory"); });
}

// One that the history does not have was added by a patch, and changes nothing.
void Replay::Body::checkpoint(std::source_location call) noexcept {
    if (step().is_checkpoint) {
        const auto assign = [&] {
            if (!replay_.assign_saved(frame, step().saved))
                differ("met ", replay_.reader_.failure);
        };
        attempt(assign, [&] { differ("threw as a Saved local was assigned"); });
        go_to_next_step();
    }
    Recording::checkpoint(call);
}

} // namespace costate::detail
