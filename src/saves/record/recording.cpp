#include "saves/record/recording.hpp"

#include "machine/frames.hpp"
#include "saves/objects.hpp"
#include "saves/record/laps.hpp"
#include "saves/record/plain_locals.hpp"
#include "saves/record/wait_shape.hpp"

#include <algorithm>
#include <exception>
#include <string_view>
#include <utility>

namespace costate::detail {

// Beyond this the counts of a history would overflow.
SavesData::SavesData(Scheduler& recorded, std::size_t most_waits) noexcept
    : scheduler(Access::target(recorded)),
      history_limit(std::min<std::size_t>(most_waits, 10'000'000)), catalogue(recorded) {}

void SavesData::resume(Frame& frame) noexcept {
    const Owned<SavesData> pin{share()};
    Recording{*this, frame}.resume();
}

Recording::Recording(SavesData& saves, Frame& resumed) noexcept
    : RecordedBody(*saves.scheduler, resumed), saves_(saves), history_(history_of(resumed)) {
    if (saves.game)
        pasts_.emplace(*saves.game, history_);
}

/// The first flaw is the one to report.
void Recording::set_flaw(Flaw flaw) noexcept {
    if (history_.flaw == Flaw::none)
        history_.flaw = flaw;
}

template <class Write>
void Recording::add_entry(Write write) noexcept {
    if (history_.flaw != Flaw::none) [[unlikely]]
        return;
    const std::size_t size = history_.tape.size();
    TapeWriter writer{saves_, history_.tape, pasts_ ? &*pasts_ : nullptr};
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
    begin_stretch();
    if (saves_.watcher) [[unlikely]]
        saves_.watcher->before_resume(frame);

    history_.results = nullptr;
    RecordedBody* outer = std::exchange(innermost_body, this);
    recorded_bodies().fetch_add(1, std::memory_order_relaxed);
    resume_coroutine(frame);
    recorded_bodies().fetch_sub(1, std::memory_order_relaxed);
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
    with_pasts([this](PastRecorder& pasts) { pasts.inherit(frame); });
    // With no arguments there is nothing to start it again from.
    if (history_.flaw != Flaw::none)
        frame.recorded = false;
}

void Recording::begin_stretch() noexcept {
    has_guard = false;
    with_pasts([this](PastRecorder& pasts) { pasts.begin_stretch(has_past); });
}

/// Compares the plain locals with what they were as the wait began, and at earlier waits.
void Recording::note_arrival() {
    const PlainLocals locals{frame, saves_.frame_words};
    const bool is_playing = !scheduler.is_replaying();
    // By hand, a replay sees only the data of the save, and the laps may be what leads it there.
    const bool may_fold = is_playing && (saves_.game || history_.waits >= saves_.history_limit / 2);
    const std::uint64_t lap = hash_of_lap(saves_, frame, locals);
    if (may_fold && fold_laps(saves_, frame, locals, lap))
        return;
    if (is_playing && locals.hash() != history_.locals)
        set_flaw(Flaw::changed_local);
    if (history_.flaw == Flaw::none)
        add_arrival(history_, lap);
}

void Recording::note_result() noexcept {
    auto& wait = static_cast<Wait&>(*frame.child);
    with_pasts([](PastRecorder& pasts) { pasts.end_stretch(); });
    if (wait.progress == Progress::failed)
        set_flaw(Flaw::caught_exception);
    else
        attempt([this] { note_arrival(); }, [this] { set_flaw(Flaw::out_of_memory); });
    if (history_.flaw == Flaw::none && ++history_.waits > saves_.history_limit)
        history_.flaw = Flaw::too_long;
    add_entry([&](TapeWriter& writer) {
        history_.tape.put(EntryTag::result);
        writer.put_result(wait, history_.results);
        writer.put_changed_locals(history_);
    });
    clear_ended(wait);
}

void Recording::note_wait() noexcept {
    add_entry([this](TapeWriter&) {
        const auto& wait = static_cast<const Wait&>(*frame.child);
        history_.tape.put(EntryTag::wait, WaitHeader{frame.line, digest_of(wait)});
        put_shape(history_.tape, wait);
        history_.locals = PlainLocals{frame, saves_.frame_words}.hash();
    });
}

void Recording::count_answer() noexcept {
    if (history_.flaw == Flaw::none &&
        ++history_.answers > (saves_.history_limit + 1) * answers_per_wait)
        history_.flaw = Flaw::too_long;
}

void Recording::note(Query query, const Subject& subject, const ValueType& type,
                     const void* answer) noexcept {
    AnswerHeader header{.query = query, .action = subject.action, .address = subject.machine};
    if (subject.machine && &scheduler_of(subject.machine) == &scheduler)
        header.machine = subject.machine->id;
    if (subject.object && scheduler.contains(subject.object))
        header.serial = serial_of(scheduler, *subject.object);
    count_answer();
    add_entry([&](TapeWriter& writer) {
        history_.tape.put(EntryTag::answer, header);
        writer.put_value(type, answer);
    });
    if (query == Query::target)
        history_.has_unnoted_objects = history_.flaw != Flaw::none;
}

void Recording::note_made(ValueKind kind, void* object, void* handle) noexcept {
    AnswerHeader header{.query = Query::made,
                        .made = kind,
                        .place = has_guard ? offset_in(frame, handle) : 0,
                        .address = object};
    // What belongs to another scheduler is no part of this one's saves.
    if (object && !scheduler.contains(object))
        return;
    if (object && kind == ValueKind::machine) {
        static_cast<MachineData*>(object)->made_in_body = true;
        header.machine = static_cast<MachineData*>(object)->id;
    } else if (object) {
        Identity& identity = identity_of(kind, object);
        if (kind == ValueKind::resumable)
            list_object(scheduler, identity, kind, object);
        identity.is_local = true;
        header.serial = serial_of(scheduler, identity);
    }
    if (kind == ValueKind::resumable) {
        if (const Frame* first = static_cast<ResumableChild*>(object)->frame; first->recorded)
            history_of(*first).is_first_child = true;
    }
    count_answer();
    add_entry([&](TapeWriter&) { history_.tape.put(EntryTag::answer, header, ValueTag::null); });
    history_.has_unnoted_objects = history_.flaw != Flaw::none;
}

void Recording::note_local(const SavedLocal& local) noexcept {
    const AnswerHeader header{.query = Query::saved, .place = local.column};
    count_answer();
    add_entry([&](TapeWriter& writer) {
        history_.tape.put(EntryTag::answer, header);
        writer.put_local(local);
    });
}

void Recording::begin_skipped(Skipped call, bool may_run) noexcept {
    exceptions_before_ = std::uncaught_exceptions();
    with_pasts([=](PastRecorder& pasts) { pasts.begin_skipped(call, may_run); });
}

void Recording::end_skipped() noexcept {
    with_pasts([](PastRecorder& pasts) { pasts.end_skipped(); });
    // The frame may catch it and go on, but in a replay the call would not throw.
    if (std::uncaught_exceptions() > exceptions_before_)
        set_flaw(Flaw::caught_exception);
}

void Recording::checkpoint(std::source_location call) noexcept {
    with_pasts([](PastRecorder& pasts) { pasts.end_stretch(); });
    for (std::uint32_t at = history_.last_checkpoint; at != 0;) {
        const auto earlier = TapeReader{history_.tape, at}.take<CheckpointHeader>();
        if (earlier.line == call.line() && earlier.column == call.column() &&
            (earlier.file == call.file_name() ||
             std::string_view{earlier.file} == call.file_name())) {
            cut_history(history_, {static_cast<std::uint32_t>(at - sizeof(EntryTag)),
                                   earlier.previous, earlier.waits, earlier.answers});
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
        writer.put_changed_locals(history_);
        history_.last_checkpoint = at;
    });
    begin_stretch();
}

} // namespace costate::detail
