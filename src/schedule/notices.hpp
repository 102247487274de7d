#pragma once

// What observers are told.

#include "machine/tree.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Why a state is left: the wait that ended last, or a call.
struct Cause {
    const char* name = "at once";
    /// The length of that wait, if it was a timer.
    Duration waited{};
    /// Its label, or the name of what it waited on. It is noted only while there are observers.
    const char* label = nullptr;
};

/// What observers are told of a state that has gone. Empty for none.
struct Departure {
    Departure() noexcept = default;
    Departure(const Frame& state, const Frame& left_in) noexcept
        : function(state.progress == Progress::idle ? nullptr : state.function),
          source(state.source), left_source(left_in.source), line(left_in.line) {}
    explicit Departure(const Frame& state) noexcept : Departure(state, state) {}

    explicit operator bool() const noexcept { return function != nullptr; }

    const char* function = nullptr;
    std::source_location source;
    /// The state or task whose code made the transition, and the line in it.
    std::source_location left_source;
    int line = 0;
    /// It reached its own end.
    bool finished = false;
};

/// An observer of the library's own. It reads the engine's data and runs no code of the game, so
/// it is spared the cost of a `Transition`. If it runs out of memory, it misses that notice.
class Witness {
public:
    explicit Witness(SchedulerData& scheduler);
    Witness(const Witness&) = delete;
    Witness& operator=(const Witness&) = delete;
    virtual ~Witness();

    /// Null once the scheduler has gone.
    [[nodiscard]] SchedulerData* scheduler() const noexcept {
        return subscription_->owner ? scheduler_ : nullptr;
    }

    /// These come once `Hooks::notices` has counted the notice, and before `rewound_counter` has.
    virtual void note_transition(const MachineData& machine, const Place& place,
                                 const Departure& from, const Frame* to, const Cause& cause) = 0;
    virtual void note_fault(const MachineData& machine, const Fault& fault) = 0;

private:
    SchedulerData* scheduler_;
    Subscription* subscription_;
};

inline bool is_observed(const SchedulerData& scheduler) noexcept {
    return scheduler.hooks && !scheduler.hooks->observers.empty();
}

/// Tells the observers that `from` has given way to `to`, which may be null.
void notify(SchedulerData& scheduler, const MachineData& machine, const Place& place,
            const Departure& from, const Frame* to, const Cause& cause) noexcept;

/// Tells the witnesses, and then whoever handles faults, of the one that has stopped `machine`.
void report_fault(SchedulerData& scheduler, const MachineData& machine,
                  const Fault& fault) noexcept;

/// As `notify`, for the end of the machine, or of the child machine that `holder` awaits.
inline void notify_end(SchedulerData& scheduler, const MachineData& machine, Node* holder,
                       const Departure& from, const Cause& cause) noexcept {
    if (from && is_observed(scheduler))
        notify(scheduler, machine, place_under(holder), from, nullptr, cause);
}

} // namespace costate::detail
