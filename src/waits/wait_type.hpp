#pragma once

#include "schedule/scheduler_data.hpp"

#include <costate/detail/node.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace costate::detail {

/// What the live tree shows of a wait, beside its name.
struct WaitDescription {
    std::string detail;
    /// What a timer has left, and of how much.
    std::optional<Duration> left;
    Duration length{};
};

/// All that the engine knows of one kind of wait. A function that it does not need is null.
struct WaitType {
    /// As users see it, in the live tree and as the cause of a transition.
    const char* name;
    /// Begins or thaws a leaf. Returns true if it ends at once; else it has enrolled itself with
    /// whatever is to wake it. If it throws, it has not.
    bool (*begin)(SchedulerData&, MachineData&, Wait&) = nullptr;
    /// Undoes that enrolment, as it ends, is cancelled or is frozen.
    void (*withdraw)(SchedulerData&, MachineData&, Wait&) noexcept = nullptr;
    /// After `withdraw`, notes what it has left for the next `begin`.
    void (*freeze)(const SchedulerData&, const MachineData&, Wait&) noexcept = nullptr;
    /// After `withdraw`, as a timer ends. It may run user code.
    void (*expire)(Wait&) = nullptr;
    WaitDescription (*describe)(const MachineData&, const Wait&) = nullptr;
    /// The wait is a `Timer`.
    bool is_timer = false;
};

/// Each is defined in the file of its kind.
namespace wait_types {
extern const WaitType never, after, over, next_frame, frames, next_update, each_frame, until,
    finished, stopwatch, signal, pressed, released, until_down, until_up, chord, sequence, mute;
} // namespace wait_types

extern const std::array<const WaitType*, static_cast<std::size_t>(WaitKind::count)> wait_type_table;

inline const WaitType& type_of(const Wait& wait) noexcept {
    return *wait_type_table[static_cast<std::size_t>(wait.wait_kind)];
}

/// Undoes the enrolment of a waiting leaf.
inline void withdraw(SchedulerData& scheduler, MachineData& machine, Wait& leaf) noexcept {
    if (const auto function = type_of(leaf).withdraw)
        function(scheduler, machine, leaf);
}

} // namespace costate::detail
