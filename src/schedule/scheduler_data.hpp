#pragma once

#include "base/limits.hpp"
#include "base/queue.hpp"
#include "machine/machine_data.hpp"
#include "memory/arena.hpp"
#include "schedule/alarms.hpp"
#include "schedule/chores.hpp"
#include "schedule/faults.hpp"
#include "schedule/observers.hpp"
#include "schedule/posts.hpp"
#include "schedule/slots.hpp"

#include <costate/detail/channel.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>

namespace costate::detail {

class Recorder;
struct RewindData;
struct StopwatchPlace;

enum class Step : std::uint8_t { none, checks, events, update, timers, tweens };

/// How far a load has come. In each stage, less of what a game asks for is done.
enum class LoadStage : std::uint8_t {
    none,
    /// The old machines are stopping. Nothing is started or deferred.
    stopping,
    /// No machine acts on what is asked of it until the load ends.
    rebuilding,
    /// Nothing that a state calls changes any of the library's objects.
    replaying,
};

/// The part of a scheduler that is on the heap, and so is not rewound.
struct Hooks {
    Faults faults;
    Observers observers;
    Posts posts;
    /// Null unless there is a `Saves`.
    Recorder* recorder = nullptr;
    /// How many saves have been loaded.
    std::uint64_t loads = 0;
    /// How many transitions and faults there have been while it was observed.
    std::uint64_t notices = 0;
    /// Those of a machine that is near its limit, for the error to show.
    std::array<Site, steps_shown> last_steps;
};

/// A `go` or `push` that is yet to take effect.
struct Command {
    Command* next;
    MachineData* machine;
    Frame* frame;
    /// For a push, the room for what it freezes. Null for a `go`.
    PushedState* pushed;
    /// What had been asked of the machine before it.
    bool stop_first;
    bool paused;
};

/// An exception on its way up a machine's tree.
struct Failure {
    std::exception_ptr error;
    Site site;
};

/// What a `Runner` is doing.
struct Activation {
    Activation(MachineData* taken, Activation* enclosing) noexcept
        : machine(taken), outer(enclosing) {}

    /// Keeps an exception that arose at `where`, to throw it further up.
    void store_exception(Node* where, std::exception_ptr error) noexcept;

    /// Null between the turns of a step.
    MachineData* machine;
    Activation* outer;
    /// The frame whose body is running, if any.
    Frame* frame = nullptr;
    /// How many exceptions were unwinding the stack as it began. Kept only once there are guards.
    int unwinding = 0;
    /// It is calling observers or the error handler.
    bool is_in_hook = false;
    /// It is between two pieces of its machine's code, and is destroying what has been erased.
    bool is_erasing = false;
    /// Its machine is being spawned, and has no `Machine` yet.
    bool is_spawning = false;
    std::optional<Failure> failure;
};

/// The sweep of a step through the polls of one page, which calls them with no `Runner`.
struct PageSweep : Sweep {
    /// The machine of the poll that is being called.
    [[nodiscard]] MachineData& machine() const noexcept {
        return *page->machines[group->slots[current]];
    }

    /// Empties the cell of the poll that has ended its wait, unless that has been done for good.
    void vacate() const noexcept {
        if (vacated != event_lane)
            group->occupied &= ~bit(current);
    }

    SlotPage* page = nullptr;
    PollTable* table = nullptr;
    /// Null unless a poll, or the frame that it has woken, is being called.
    PollGroup* group = nullptr;
    /// The number of that group's first cell.
    std::size_t first_cell = 0;
    /// Once the sweep is disturbed, the offset in its machine's row of the poll that disturbed it.
    std::size_t disturbed_at = 0;
    /// The lane whose current poll has ended its wait, while the next wait of that frame may take
    /// over its cell. Else `event_lane`. The cell stays occupied until something needs it empty.
    Lane vacated = event_lane;
    /// The id of the latest machine to have called into the scheduler or been woken. Zero between
    /// sweeps.
    std::uint64_t turn = 0;
};

/// The event that is being delivered.
struct Delivery {
    Event* event = nullptr;
    /// Counts the turns in which a branch has kept an event from those after it.
    std::uint64_t claims = 0;
    /// The event's channel, while the conditions of `machine` are checked ahead of it. Else null.
    Channel* ahead_of = nullptr;
    MachineData* machine = nullptr;
};

/// Set while calls that nested too deep are unwinding. A state that spawns itself twice would go
/// down again from every level, so the callers on that stack may start only a few more states.
struct Overflow {
    /// How many of those calls are left. Zero if there has been none.
    std::size_t depth = 0;
    std::size_t starts_left = deepest_calls;
};

/// The machines spawned in this moment of a tick. Those of one generation spawn the next.
struct SpawnChain {
    /// The last id from before the moment, and the last of the generations before the newest.
    std::uint64_t before_moment = 0;
    std::uint64_t before_newest = 0;
    std::size_t generations = 0;
};

/// All of a scheduler's state. It is in the arena, as is all that it points to but `hooks`.
struct SchedulerData : Arena {
    /// What clocks read. It differs from `instant` only for a deadline in a tick's slack.
    [[nodiscard]] Duration now() const noexcept { return std::min(instant, tick_end); }

    /// The machine whose code is running, if any.
    [[nodiscard]] MachineData* current_machine() const noexcept {
        if (active && active->machine)
            return active->machine;
        return sweep.group ? &sweep.machine() : nullptr;
    }

    /// The same, unless that machine is only the occasion for an observer or the error handler.
    [[nodiscard]] MachineData* acting_machine() const noexcept {
        return active && active->is_in_hook ? nullptr : current_machine();
    }

    /// Whether the machine's own code is on the call stack.
    [[nodiscard]] bool is_busy(const MachineData& machine) const noexcept {
        for (const Activation* each = active; each; each = each->outer) {
            if (each->machine == &machine)
                return true;
        }
        return sweep.group && &sweep.machine() == &machine;
    }

    /// The activation of the machine whose code was called first, if that is not a poll.
    [[nodiscard]] const Activation* outermost_activation() const noexcept;
    [[nodiscard]] bool is_in_machine() const noexcept {
        return sweep.group || outermost_activation();
    }
    /// Has `chores` done as soon as the code of all machines has returned.
    void request_chores() noexcept;

    [[nodiscard]] bool is_rebuilding() const noexcept {
        return load_stage >= LoadStage::rebuilding;
    }
    [[nodiscard]] bool is_replaying() const noexcept { return load_stage == LoadStage::replaying; }

    /// Counts the generations of `spawns`. It must be called just before a machine gets its id.
    void count_spawn() noexcept {
        const MachineData* spawner = step == Step::none ? nullptr : current_machine();
        if (spawner && spawner->id > spawns.before_newest) {
            spawns.before_newest = last_id;
            ++spawns.generations;
        }
    }

    /// Readies a sweep for whatever the poll that it is calling does to the scheduler.
    void disturb_sweep() noexcept {
        if (sweep.group && !sweep.disturbed) [[unlikely]]
            suspend_sweep();
        sweep.disturbed = true;
    }

    /// Has a machine look at what was asked of it, as soon as its code returns.
    void interrupt(MachineData& machine) noexcept {
        machine.requested.unseen = true;
        disturb_sweep();
    }

    // Time.
    Duration instant{};
    Duration tick_end{};
    /// The fraction of a nanosecond that the ticks so far have left over.
    double carry = 0;
    double dt_seconds = 0;
    std::uint64_t ticks = 0;
    Step step = Step::none;
    /// The steps under way are those of a `flush`.
    bool is_flushing = false;
    LoadStage load_stage = LoadStage::none;

    // What is on the call stack. All of it is at rest between calls.
    Activation* active = nullptr;
    PageSweep sweep;
    Delivery delivery;
    /// The machine that a timer has woken, and that timer's deadline in the machine's time. A
    /// scaled clock may read a little off it.
    const MachineData* woken = nullptr;
    Duration woken_at{};
    /// How many `CallScope`s there are, and how many of those only end something.
    std::size_t calls = 0;
    std::size_t ending_calls = 0;
    /// How many there have ever been.
    std::size_t calls_so_far = 0;
    Overflow overflow;
    /// How many calls of `fast_forward` are under way.
    std::size_t skips = 0;
    /// The generation of the deferred function that is running. Else zero.
    std::size_t deferred_generation = 0;
    /// A `Rewind` is being destroyed, so a machine that is detached stops.
    bool stops_detached = false;
    /// How many destructors of `Resumable`s are running, each inside the child that the one before
    /// is ending.
    std::size_t ending_children = 0;
    Queue<Command> commands;
    Queue<Deferred> deferred;
    Chores chores;

    // Machines.
    Slots slots;
    Alarms alarms;
    std::uint64_t last_id = 0;
    /// Some frame has had a guard, so a freeze has to look for them.
    bool has_guards = false;
    SpawnChain spawns;
    /// The number of the latest `Id` that a roster has given.
    std::uint64_t last_member = 0;

    // Events.
    Queue<Event> events;
    /// Counts ticks and the instants within them.
    std::uint64_t moment = 0;
    /// What states have sent in this moment, and the most that one machine has.
    std::size_t events_sent = 0;
    std::size_t most_events_sent = 0;

    // Saves: the latest `Identity::serial`, and what a save has to account for.
    std::uint64_t last_serial = 0;
    Identity* objects = nullptr;
    StopwatchPlace* stopwatches = nullptr;
    Noted* noted_game = nullptr;
    /// Those that have been destroyed, and whose clocks a `Stopwatch` may still read.
    EndedMachine* ended_machines = nullptr;

    Limits limits;
    /// The `Scheduler` has been destroyed.
    bool closed = false;
    /// Null once it is closed and its last call has returned.
    Hooks* hooks = nullptr;
    /// Null until it has had a `Rewind`.
    RewindData* rewind = nullptr;
    /// The number of the latest of `Hooks::notices` that no rewind or load has undone.
    std::uint64_t rewound_counter = 0;

private:
    void suspend_sweep() noexcept;
};

/// Spans a call of the observers or the error handler from a runner.
class HookScope {
public:
    explicit HookScope(SchedulerData& scheduler) noexcept
        : active_(*scheduler.active), was_in_hook_(std::exchange(active_.is_in_hook, true)) {}
    HookScope(const HookScope&) = delete;
    HookScope& operator=(const HookScope&) = delete;
    ~HookScope() { active_.is_in_hook = was_in_hook_; }

private:
    Activation& active_;
    bool was_in_hook_;
};

/// The scheduler of a block that is known to be in an arena.
inline SchedulerData& scheduler_of(const void* block) noexcept {
    return static_cast<SchedulerData&>(Arena::of(block));
}

inline SchedulerData* current_scheduler() noexcept {
    return static_cast<SchedulerData*>(current_arena);
}

/// The state or task whose body is running on this thread, or null.
inline Frame* running_frame() noexcept {
    const SchedulerData* scheduler = current_scheduler();
    return scheduler && scheduler->active ? scheduler->active->frame : nullptr;
}

/// The machine's time, for a clock to show.
COSTATE_INLINE Duration reading(const SchedulerData& scheduler,
                                const MachineData& machine) noexcept {
    return machine.extras ? machine.extras->clock.read(scheduler.now()) : scheduler.now();
}

/// The machine's time, for a wait to count from.
COSTATE_INLINE Duration origin(const SchedulerData& scheduler,
                               const MachineData& machine) noexcept {
    if (!machine.extras) [[likely]]
        return scheduler.instant;
    return scheduler.woken == &machine ? scheduler.woken_at
                                       : machine.extras->clock.read(scheduler.instant);
}

/// How long a frame has run, in its machine's time.
inline Duration time_in(const MachineData& machine, const Frame& frame) noexcept {
    if (frame.progress == Progress::idle)
        return Duration::zero();
    const Duration now = frame.frozen ? Duration::zero() : reading(scheduler_of(&machine), machine);
    return std::max(shifted(now, -frame.entered), Duration::zero());
}

} // namespace costate::detail
