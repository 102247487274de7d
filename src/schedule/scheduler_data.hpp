#pragma once

#include "machine/machine_data.hpp"
#include "memory/arena.hpp"
#include "schedule/alarms.hpp"
#include "schedule/observers.hpp"
#include "schedule/slots.hpp"

#include <costate/detail/channel.hpp>
#include <costate/scheduler.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>

namespace costate::detail {

/// A first-in, first-out list of items that have a `next`.
template <class T>
struct Queue {
    void push(T& item) noexcept {
        (first ? last->next : first) = &item;
        last = &item;
    }

    T* pop() noexcept {
        return take([](const T&) { return true; });
    }

    /// Removes the first item that `matches`.
    template <class Predicate>
    T* take(Predicate matches) noexcept {
        T* before = nullptr;
        for (T* item = first; item; before = std::exchange(item, item->next)) {
            if (!matches(*item))
                continue;
            (before ? before->next : first) = item->next;
            if (item == last)
                last = before;
            return item;
        }
        return nullptr;
    }

    T* first = nullptr;
    T* last = nullptr;
};

class Runner;

enum class Step : std::uint8_t { none, checks, events, update, timers, tweens };

/// It stands in the arena, as does all that it points to but `hooks`.
struct SchedulerData : Arena {
    /// What clocks read. It differs from `instant` only for a deadline in a tick's slack.
    [[nodiscard]] Duration now() const noexcept { return std::min(instant, tick_end); }

    /// The machine whose callable a step has called from its dense array, if any.
    [[nodiscard]] MachineData* polled_machine() const noexcept {
        return swept ? swept->records[static_cast<std::size_t>(sweep.current - sweep.polls)]
                     : nullptr;
    }

    [[nodiscard]] bool is_busy(const MachineData& machine) const noexcept {
        return machine.busy || polled_machine() == &machine;
    }

    /// The machine whose code is running, if any.
    [[nodiscard]] MachineData* current_machine() const noexcept {
        return running ? running : polled_machine();
    }

    /// Tells the current update step from those around it. Zero outside one.
    [[nodiscard]] std::uint32_t update_mark() const noexcept {
        return step == Step::update ? static_cast<std::uint32_t>(2 * ticks + 1) : 0;
    }

    /// Has a busy machine look at what was asked of it, as soon as its code returns.
    void interrupt(MachineData& machine) noexcept {
        machine.interrupted = true;
        sweep.disturbed = true;
    }

    // Time.
    Duration instant{};
    Duration tick_end{};
    /// What the ticks so far had beyond whole nanoseconds.
    double carry = 0;
    double dt_seconds = 0;
    std::uint64_t ticks = 0;
    Step step = Step::none;

    // What is on the call stack. All of it is at rest between calls.
    Runner* runner = nullptr;
    MachineData* running = nullptr;
    const Slots::Page* swept = nullptr;
    Sweep sweep;
    /// Calls have nested too deep, and none may start a state until they have unwound.
    bool overflowed = false;
    std::size_t entries = 0;
    /// Destructors of `Resumable`s, each inside the child that the last is ending.
    std::size_t ending_children = 0;
    Queue<Command> commands;
    Queue<Deferred> deferred;

    // Machines.
    Slots slots;
    Alarms alarms;
    std::uint64_t last_id = 0;
    /// Frames and resumables that its machines have, but that are not in its arena.
    std::size_t foreign_frames = 0;

    // Events.
    Queue<Event> events;
    /// The number of the latest event to be delivered, and of the first that a new wait may have.
    std::uint64_t event_number = 0;
    std::uint64_t first_event = 1;
    /// Counts ticks and the instants within them; what states sent in this one, and the most by
    /// one.
    std::uint64_t moment = 0;
    std::size_t events_sent = 0;
    std::size_t most_events_sent = 0;

    Scheduler::Limits limits;
    /// The `Scheduler` has been destroyed.
    bool closed = false;
    /// Null once it is closed and its last call has returned.
    Hooks* hooks = nullptr;
    /// What `Rewind::make` has made, newest first.
    KeepAlive* made = nullptr;
    /// What `Rewind::resource` gives. Frames may use it after the `Rewind` has gone.
    void* resource = nullptr;
    bool has_rewind = false;
    std::uint64_t rewound_counter = 0;
};

/// Of a block that is known to be in an arena.
inline SchedulerData& scheduler_of(const void* block) noexcept {
    return static_cast<SchedulerData&>(*Arena::of(block));
}

inline SchedulerData* current_scheduler() noexcept {
    return static_cast<SchedulerData*>(current_arena);
}

/// The machine's time, for a clock to show.
inline Duration reading(const SchedulerData& scheduler, const MachineData& machine) noexcept {
    return machine.extras ? machine.extras->clock.read(scheduler.now()) : scheduler.now();
}

/// The machine's time, for a wait to count from.
inline Duration origin(const SchedulerData& scheduler, const MachineData& machine) noexcept {
    if (!machine.extras)
        return scheduler.instant;
    return machine.extras->woken_at.value_or(machine.extras->clock.read(scheduler.instant));
}

/// How long a frame has run, in its machine's time.
inline Duration time_in(const MachineData& machine, const Frame& frame) noexcept {
    if (frame.progress == Progress::idle)
        return Duration::zero();
    const Duration now = frame.frozen ? Duration::zero() : reading(scheduler_of(&machine), machine);
    return std::max(now - frame.entered, Duration::zero());
}

/// Spans a call into the scheduler that may run user code. As the outermost one returns, it runs
/// what was deferred and tidies up.
class CallScope {
public:
    explicit CallScope(SchedulerData& scheduler) noexcept;
    CallScope(const CallScope&) = delete;
    CallScope& operator=(const CallScope&) = delete;
    ~CallScope();

    /// If this is the outermost call, the first fault of `machine` goes to `fault`.
    void catch_own(const MachineData& machine, std::exception_ptr& fault) noexcept;
    /// The first fault of any machine goes to `fault`, even one from before this call.
    void catch_all(std::exception_ptr& fault) noexcept;

    /// How many calls other than a tick are on the stack.
    static std::size_t nesting(const SchedulerData& scheduler) noexcept {
        return scheduler.entries - (scheduler.step == Step::none ? 0 : 1);
    }

private:
    void run_deferred() noexcept;
    void close_gaps() noexcept;
    void tear_down() noexcept;

    SchedulerData& scheduler_;
    ArenaScope scope_;
    Catcher outer_catcher_;
};

} // namespace costate::detail
