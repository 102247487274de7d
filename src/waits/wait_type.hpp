#pragma once

#include "base/core_variables.hpp"
#include "schedule/fields.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/callback.hpp>
#include <costate/detail/frame.hpp>
#include <costate/detail/recording.hpp>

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

/// What a frame of `fast_forward` is to a wait.
enum class FrameUse : std::uint8_t {
    none,
    /// A frame calls it, but never ends it.
    updates,
    /// An update may make it end.
    watches,
    /// Frames bring it to its end.
    ends,
};

/// The `size` of a leaf that has no `clear`. A compiler may put a derived type's members in the
/// padding at its end, where they would be cleared too.
template <std::derived_from<Wait> W>
consteval std::size_t unpadded_size() noexcept {
    static_assert(!has_tail_padding<W>(), "put its smallest members first");
    return sizeof(W);
}

/// All that the engine knows of one kind of wait. A function that it does not need is null.
struct WaitType {
    /// As users see it, in the live tree and as the cause of a transition.
    const char* name;
    /// As saves have it, if that differs.
    const char* saved_name = nullptr;
    /// How many of its bytes are the library's own, without its branches, callable and result.
    std::size_t size = sizeof(Wait);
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
    /// Returns what a leaf that has ended took, since its result will never be read.
    void (*give_back)(Wait&) noexcept = nullptr;
    /// Counts a frame of `fast_forward`, which is no tick.
    void (*count_frame)(const MachineData&, Wait&) noexcept = nullptr;
    /// Tells a `Listener` of the event that is arriving while its machine is held, in place of
    /// keeping that event.
    void (*note_while_held)(Listener&) noexcept = nullptr;
    /// A timer's deadline has come. It may run user code.
    void (*expire)(const MachineData&, Wait&) = nullptr;
    WaitDescription (*describe)(const MachineData&, const Wait&) = nullptr;
    /// These give a wait's label, and the channel that it waits on.
    const Label& (*label)(const Wait&) noexcept = nullptr;
    Channel* (*source)(const Wait&) noexcept = nullptr;
    /// Gives its `Poll`, whose closure is the game's own data.
    const Poll& (*poll)(const Wait&) noexcept = nullptr;
    /// Lists what a save keeps of a leaf that has not ended. See `fields_of`.
    void (*fields)(Wait*, Fields&) = nullptr;
    /// Fits a restored leaf to what a load has made. Returns whether it can simply `rejoin`.
    bool (*settle)(Wait&) noexcept = nullptr;
    /// Clears what differs from lap to lap in a leaf that has ended, but for what its result and
    /// its destructor need. If this is null, all of its `size` is cleared.
    void (*clear)(Wait&) noexcept = nullptr;
    /// Where its result is, if the headers do not say. With no type, `put` makes one by itself.
    const ResultType* result = nullptr;
    /// The wait is a `Timer`.
    bool is_timer = false;
    /// The wait is a `Listener` whose events a hold keeps.
    bool keeps_events = false;
    FrameUse frame_use = FrameUse::none;
};

/// A `WaitType::fields` for leaves of type `W`. It makes a blank one when it is given null.
template <std::derived_from<Wait> W, void (*List)(W&, Fields&)>
void fields_of(Wait* leaf, Fields& fields) {
    W blank;
    List(leaf ? static_cast<W&>(*leaf) : blank, fields);
}

/// A `WaitType::result` that is the `Member` of a `W`.
template <std::derived_from<Wait> W, auto Member, class T = typename W::Result>
inline constexpr ResultType result_in{
    &value_type<T>,
    [](const Wait& wait) noexcept -> const void* { return &(static_cast<const W&>(wait).*Member); },
    [](Wait& wait, void* value) { static_cast<W&>(wait).*Member = *static_cast<T*>(value); }};

/// `type`, whose waits are `Base`s, with a label.
template <class Base>
constexpr WaitType with_label(WaitType type) noexcept {
    type.label = [](const Wait& wait) noexcept -> const Label& {
        return static_cast<const Labelled<Base>&>(wait).label;
    };
    return type;
}

template <std::derived_from<Wait> W>
const Poll& poll_in(const Wait& wait) noexcept {
    return static_cast<const W&>(wait).poll;
}

inline Channel* source_of_listener(const Wait& wait) noexcept {
    return static_cast<const Listener&>(wait).channel;
}

/// Each is defined in the file of its kind.
namespace wait_types {
extern const WaitType never, after, over, next_frame, frames, next_update, each_frame, until,
    labelled_over, labelled_each_frame, ending_each_frame, labelled_ending_each_frame,
    labelled_until, finished, stopwatch, signal, pressed, released, until_down, until_up, chord,
    sequence, mute, mailbox, acquire, property_until, until_equal;
} // namespace wait_types

using WaitTypeTable = std::array<const WaitType*, static_cast<std::size_t>(WaitKind::count)>;
COSTATE_VARIABLE(const WaitTypeTable, wait_type_table);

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
