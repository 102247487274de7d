#pragma once

// What the waits on an input share.

#include "objects/input/input_channel.hpp"
#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

#include <fmt/format.h>

#include <span>

namespace costate::detail {

/// As in "down, right, attack". Nothing for a wait that has been moved from.
inline WaitDescription describe_actions(const InputListener& listener,
                                        std::span<const ActionId> actions) {
    WaitDescription description;
    if (listener.progress == Progress::spent)
        return description;
    const ActionNamer namer = listener.namer;
    for (const ActionId action : actions) {
        const std::string_view name = namer ? namer(action) : "";
        description.detail += description.detail.empty() ? "" : ", ";
        description.detail += name.empty() ? fmt::format("action {}", action) : std::string{name};
    }
    return description;
}

inline WaitDescription describe_action(const MachineData&, const Wait& wait) {
    const auto& listener = static_cast<const InputListener&>(wait);
    return describe_actions(listener, {&listener.action, 1});
}

inline void check_scheduler(const SchedulerData& scheduler, Listener& listener) {
    check_scheduler(scheduler, listener, *listener.channel, "a Signal or Input");
}

/// `type`, for waits of type `W` on an input.
template <std::derived_from<InputListener> W = InputListener>
constexpr WaitType on_input(WaitType type) noexcept {
    type.size = unpadded_size<W>();
    type.source = source_of_listener;
    return type;
}

/// Asks the predicate of `when`.
inline bool is_wanted(InputListener& listener) {
    return !listener.wanted || listener.wanted(listener);
}

/// Enrols a wait that `Judge` is to be asked for at each such edge, with the action's id.
template <Edge Awaited, Verdict (*Judge)(InputListener&, ActionId)>
bool listen_for(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    check_scheduler(scheduler, waiting);
    waiting.judge = [](Listener& listener, const Event&) {
        const InputChannel& input = input_of(listener);
        if (input.arrived.edge != Awaited)
            return Verdict::decline;
        return Judge(static_cast<InputListener&>(listener), input.actions[input.arrived.index].id);
    };
    enrol_listener(scheduler, machine, waiting);
    return false;
}

/// Whether a `mute` of the same input keeps presses from the wait.
bool is_muted(const InputListener& listener) noexcept;

template <bool (*TakeBuffered)(InputListener&)>
bool poll_buffer(InputListener* listener, std::size_t, const Sweep&) {
    // While an event is held back for a check, the buffer cannot be changed.
    InputChannel& input = input_of(*listener);
    return !input.is_before_arrival && !input.history().empty() &&
           input.is_recent(input.history().back().at, listener->buffer) && !is_muted(*listener) &&
           TakeBuffered(*listener);
}

/// The `rejoin` of a wait for a press. One with a buffer and a `when` is also a condition, since
/// its predicate may turn true while a press is still in the buffer. `TakeBuffered` looks for one.
template <Verdict (*Judge)(InputListener&, ActionId), bool (*TakeBuffered)(InputListener&)>
void enrol_for_press(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    listen_for<Edge::press, Judge>(scheduler, machine, wait);
    auto& waiting = static_cast<InputListener&>(wait);
    if (waiting.buffer < Duration::zero() || !waiting.wanted)
        return;
    set_poll<InputListener*, poll_buffer<TakeBuffered>>(
        enrol_poll(scheduler, machine, check_lane, wait), &waiting);
}

/// `type`, for waits of type `W` that take a press.
template <std::derived_from<InputListener> W, Verdict (*Judge)(InputListener&, ActionId),
          bool (*TakeBuffered)(InputListener&)>
constexpr WaitType for_press(WaitType type) noexcept {
    type.begin = [](SchedulerData& scheduler, MachineData& machine, Wait& wait) {
        auto& listener = static_cast<InputListener&>(wait);
        check_scheduler(scheduler, listener);
        if (listener.buffer >= Duration::zero() && TakeBuffered(listener))
            return true;
        enrol_for_press<Judge, TakeBuffered>(scheduler, machine, wait);
        return false;
    };
    type.rejoin = enrol_for_press<Judge, TakeBuffered>;
    return on_input<W>(type);
}

} // namespace costate::detail
