#include "saves/record/recording.hpp"

#include "machine/frames.hpp"
#include "saves/objects.hpp"
#include "saves/record/wait_shape.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace costate::detail {

// Beyond this the counts of a history would overflow.
SavesData::SavesData(SchedulerData& recorded, std::size_t most_waits) noexcept
    : scheduler(&recorded), history_limit(std::min<std::size_t>(most_waits, 10'000'000)) {}

void SavesData::resume(Frame& frame) noexcept {
    const Owned<SavesData> pin{share()};
    Recording{*this, frame}.resume();
}

template <class Write>
void Recording::add_entry(Write write) noexcept {
    if (history_.flaw != Flaw::none) [[unlikely]]
        return;
    const std::size_t size = history_.tape.size();
    TapeWriter writer{scheduler, saves_.catalogue, history_.tape};
    attempt([&] { write(writer); },
            [&] {
                history_.tape.cut_to(size);
                history_.flaw = Flaw::out_of_memory;
            });
}

void Recording::resume() noexcept {
    if (history_.has_started)
        note_result();
    else
        note_start();
    if (saves_.watcher) [[unlikely]]
        saves_.watcher->before_resume(frame);

    history_.results = nullptr;
    RecordedBody* outer = std::exchange(innermost_body, this);
    resume_coroutine(frame);
    innermost_body = outer;

    if (frame.progress == Progress::waiting)
        note_wait();
    if (saves_.watcher) [[unlikely]]
        saves_.watcher->after_resume(frame);
}

void Recording::note_start() noexcept {
    history_.function_line = frame.line;
    add_entry([this](TapeWriter& writer) { writer.put_arguments(frame); });
    history_.has_started = true;
    // With no arguments there is nothing to start it again from.
    if (history_.flaw != Flaw::none)
        frame.recorded = false;
}

void Recording::note_result() noexcept {
    const auto& wait = static_cast<const Wait&>(*frame.child);
    if (history_.flaw == Flaw::none && wait.progress == Progress::failed)
        history_.flaw = Flaw::caught_exception;
    if (history_.flaw == Flaw::none && ++history_.waits > saves_.history_limit)
        history_.flaw = Flaw::too_long;
    add_entry([&](TapeWriter& writer) {
        history_.tape.put(EntryTag::result);
        writer.put_result(wait, history_.results);
        writer.put_saved_locals(history_);
    });
}

void Recording::note_wait() noexcept {
    add_entry([this](TapeWriter&) {
        history_.tape.put(EntryTag::wait, frame.line);
        put_shape(history_.tape, static_cast<const Wait&>(*frame.child));
    });
}

void Recording::count_answer() noexcept {
    if (history_.flaw == Flaw::none &&
        ++history_.answers > (saves_.history_limit + 1) * answers_per_wait)
        history_.flaw = Flaw::too_long;
}

void Recording::note(Query query, const Subject& subject, const ValueType& type,
                     const void* answer) noexcept {
    AnswerHeader header{query, {}, 0, 0, subject.action};
    if (subject.machine && &scheduler_of(subject.machine) == &scheduler)
        header.machine = subject.machine->id;
    if (subject.object && scheduler.contains(subject.object))
        header.serial = serial_of(scheduler, *subject.object);
    count_answer();
    add_entry([&](TapeWriter& writer) {
        history_.tape.put(EntryTag::answer, header);
        writer.put_value(type, answer);
    });
}

void Recording::note_made(ValueKind kind, void* object, void*) noexcept {
    AnswerHeader header{Query::made, kind, 0, 0, 0};
    // What belongs to another scheduler is no part of this one's saves.
    if (object && !scheduler.contains(object))
        return;
    if (object && kind == ValueKind::machine) {
        static_cast<MachineData*>(object)->made_in_body = true;
        header.machine = static_cast<MachineData*>(object)->id;
    } else if (object) {
        Identity& identity = identity_of(kind, object);
        identity.object = object;
        identity.kind = kind;
        push_front(scheduler.made_in_bodies, identity);
        header.serial = serial_of(scheduler, identity);
    }
    if (kind == ValueKind::resumable) {
        if (const Frame* first = static_cast<ResumableChild*>(object)->frame; first->recorded)
            history_of(*first).is_first_child = true;
    }
    count_answer();
    add_entry([&](TapeWriter&) { history_.tape.put(EntryTag::answer, header, ValueTag::null); });
}

void Recording::checkpoint(std::source_location call) noexcept {
    for (std::uint32_t at = history_.last_checkpoint; at != 0;) {
        const auto earlier = TapeReader{history_.tape, at}.take<CheckpointHeader>();
        if (earlier.line == call.line() && earlier.column == call.column() &&
            (earlier.file == call.file_name() ||
             std::string_view{earlier.file} == call.file_name())) {
            history_.tape.cut_to(at - sizeof(EntryTag));
            history_.last_checkpoint = earlier.previous;
            history_.waits = earlier.waits;
            history_.answers = earlier.answers;
            history_.flaw = Flaw::none;
            break;
        }
        at = earlier.previous;
    }
    add_entry([&](TapeWriter& writer) {
        const auto at = static_cast<std::uint32_t>(history_.tape.size() + sizeof(EntryTag));
        history_.tape.put(EntryTag::checkpoint,
                          CheckpointHeader{call.file_name(), call.line(), call.column(),
                                           history_.last_checkpoint, history_.waits,
                                           history_.answers});
        writer.put_saved_locals(history_);
        history_.last_checkpoint = at;
    });
}

} // namespace costate::detail
