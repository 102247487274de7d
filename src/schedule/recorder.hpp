#pragma once

// The engine's side of saving. A `Saves` gives its scheduler a `Recorder`, which runs the bodies of
// recorded frames. While one runs, the public calls report to a `RecordedBody`.

#include "base/core_variables.hpp"
#include "machine/identity.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/recording.hpp>

#include <atomic>
#include <cstdint>
#include <source_location>

namespace costate::detail {

class RosterWatcher;

class Recorder {
public:
    virtual ~Recorder() = default;

    /// Resumes a recorded frame, and adds what it does to its history.
    virtual void resume(Frame& frame) noexcept = 0;
    virtual void note_scheduler_ended() noexcept = 0;

    /// Null unless it knows the game's fields.
    RosterWatcher* rosters = nullptr;
};

/// What a query asks about: a machine, another object, or neither.
struct Subject {
    const MachineData* machine = nullptr;
    Identity* object = nullptr;
    /// An input's action.
    std::int64_t action = 0;
};

/// The running body of a recorded frame. In a replay it also knows what happened the first time.
class RecordedBody {
public:
    /// In a replay, the answer that this query had, if that is known. Else null.
    virtual Boxed recall(Query query, const Subject& subject, const ValueType& type) = 0;
    virtual void note(Query query, const Subject& subject, const ValueType& type,
                      const void* answer) noexcept = 0;

    /// The body has made the public object at `handle`, whose data is `object`.
    virtual void note_made(ValueKind kind, void* object, void* handle) noexcept = 0;
    /// In a replay, a share of the machine that this spawn made, if a local held it. Else null.
    virtual MachineData* recall_machine(void* handle) noexcept = 0;
    /// In a replay, the save's machine with that id. Else null.
    [[nodiscard]] virtual MachineData* find_machine(std::uint64_t id) const noexcept = 0;
    /// In a replay, gives the channel's `present` event the value that it had then.
    virtual void recall_value(Channel& channel, Event& present) = 0;

    virtual void checkpoint(std::source_location call) noexcept = 0;
    /// In a replay, the value that the local was made with. Else null.
    virtual Boxed recall_local(SavedLocal& local, const void* offered) = 0;
    virtual void note_local(const SavedLocal& local) noexcept = 0;

    /// The two ends of a `SkippedScope`.
    virtual void begin_skipped(Skipped call, bool may_run) noexcept = 0;
    virtual void end_skipped() noexcept = 0;

    SchedulerData& scheduler;
    Frame& frame;
    /// The scheduler's `calls` as it was resumed. Code that runs under a further call, such as
    /// another state's exit action, is not part of it.
    std::size_t calls;
    /// Only the outermost `SkippedScope` counts, since what is inside it differs in a replay.
    bool is_in_skipped = false;
    /// It has asked `replaying()` since its latest wait, so a replay may be leaving calls out.
    bool has_guard = false;

protected:
    RecordedBody(SchedulerData& running, Frame& resumed) noexcept
        : scheduler(running), frame(resumed), calls(running.calls) {}
    ~RecordedBody() = default;
};

/// The innermost recorded body that is running on this thread, or null.
COSTATE_THREAD_VARIABLE(RecordedBody*, innermost_body);

/// How many are running, on all threads. A header can read this, but no thread-local variable.
std::atomic<std::size_t>& recorded_bodies() noexcept;

/// The body that is making the present call, if that is recorded.
inline RecordedBody* recorded_body() noexcept {
    RecordedBody* body = innermost_body;
    if (!body) [[likely]]
        return nullptr;
    const SchedulerData& scheduler = body->scheduler;
    return &scheduler == current_scheduler() && scheduler.calls == body->calls ? body : nullptr;
}

/// The slow path of `answer`. It takes the subject in parts, so that the usual path never builds
/// one.
template <class Live>
COSTATE_RARE auto answer_in_body(Query query, const MachineData* machine, Identity* object,
                                 std::int64_t action, Live live) {
    using T = decltype(live());
    RecordedBody* body = recorded_body();
    if (!body)
        return live();
    const Subject subject{machine, object, action};
    const Boxed recalled = body->recall(query, subject, value_type<T>);
    T value = recalled.get() ? *static_cast<const T*>(recalled->value) : live();
    body->note(query, subject, value_type<T>, &value);
    return value;
}

/// Gives `live()`, or in a replay what that gave the first time.
template <class Live>
COSTATE_INLINE auto answer(Query query, Subject subject, Live live) {
    if (innermost_body) [[unlikely]]
        return answer_in_body(query, subject.machine, subject.object, subject.action, live);
    return live();
}

/// Adds it to the scheduler's `objects`.
inline void list_object(SchedulerData& scheduler, Identity& identity, ValueKind kind,
                        void* object) noexcept {
    identity.object = object;
    identity.kind = kind;
    push_front(scheduler.objects, identity);
}

inline void note_made(ValueKind kind, void* object, void* handle) noexcept {
    if (RecordedBody* body = recorded_body()) [[unlikely]]
        body->note_made(kind, object, handle);
}

/// Resumes a frame that is `recorded`.
void resume_recorded(SchedulerData& scheduler, Frame& frame) noexcept;

} // namespace costate::detail
