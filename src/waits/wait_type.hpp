#pragma once

#include "schedule/scheduler_data.hpp"

#include <costate/detail/callback.hpp>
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
    /// whatever is to wake it. The engine undoes that when the wait ends, fails or is cancelled.
    bool (*begin)(SchedulerData&, MachineData&, Wait&) = nullptr;
    /// For a load: enrols a leaf without looking whether it can end. If this is null, `begin` does
    /// that for a leaf that has something left.
    void (*rejoin)(SchedulerData&, MachineData&, Wait&) = nullptr;
    /// Notes what a waiting leaf has left, for the next `begin`.
    void (*freeze)(const SchedulerData&, const MachineData&, Wait&) noexcept = nullptr;
    /// Undoes an enrolment `with_object`.
    void (*withdraw)(Wait&) noexcept = nullptr;
    /// A timer's deadline has come. It may run user code.
    void (*expire)(const MachineData&, Wait&) = nullptr;
    WaitDescription (*describe)(const MachineData&, const Wait&) = nullptr;
    /// These give a wait's label, and the channel that it waits on.
    const Label& (*label)(const Wait&) noexcept = nullptr;
    Channel* (*source)(const Wait&) noexcept = nullptr;
    /// The wait is a `Timer`.
    bool is_timer = false;
};

/// `type`, whose waits are `Base`s, with a label.
template <class Base>
constexpr WaitType with_label(WaitType type) noexcept {
    type.label = [](const Wait& wait) noexcept -> const Label& {
        return static_cast<const Labelled<Base>&>(wait).label;
    };
    return type;
}

inline Channel* source_of_listener(const Wait& wait) noexcept {
    return static_cast<const Listener&>(wait).channel;
}

/// Each is defined in the file of its kind.
namespace wait_types {
extern const WaitType never, after, over, next_frame, frames, next_update, each_frame, until,
    labelled_over, labelled_each_frame, labelled_until, finished, stopwatch, signal, pressed,
    released, until_down, until_up, chord, sequence, mute, mailbox, acquire, property_until,
    until_equal;
} // namespace wait_types

extern const std::array<const WaitType*, static_cast<std::size_t>(WaitKind::count)> wait_type_table;

inline const WaitType& type_of(WaitKind kind) noexcept {
    return *wait_type_table[static_cast<std::size_t>(kind)];
}

inline const WaitType& type_of(const Wait& wait) noexcept {
    return type_of(wait.wait_kind);
}

inline Timer* as_waiting_timer(Node& node) noexcept {
    const bool is_one = node.kind == NodeKind::leaf && node.progress == Progress::waiting &&
                        type_of(static_cast<Wait&>(node)).is_timer;
    return is_one ? static_cast<Timer*>(&node) : nullptr;
}

} // namespace costate::detail
