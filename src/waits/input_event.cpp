// The waits for one event of an input: `pressed`, `released`, `chord`, `sequence` and `mute`.

#include "schedule/listeners.hpp"
#include "waits/action_names.hpp"

#include <algorithm>
#include <span>

namespace costate::detail {
namespace {

std::span<const ActionId> combo_of(const Wait& wait) noexcept {
    const ActionList& combo = static_cast<const ComboListener&>(wait).combo;
    return {combo.actions, combo.size};
}

Verdict take_if_wanted(InputListener& listener, ActionId id) {
    if (listener.wanted && !listener.wanted(listener))
        return Verdict::decline;
    input_of(listener).take(id);
    return Verdict::take;
}

// Each of these judges a press or release of `id`.

Verdict judge_pressed(InputListener& listener, ActionId id) {
    return id == listener.action ? take_if_wanted(listener, id) : Verdict::decline;
}

Verdict judge_released(InputListener& listener, ActionId id) {
    return id == listener.action ? Verdict::take : Verdict::decline;
}

Verdict judge_chord(InputListener& listener, ActionId id) {
    const InputChannel& input = input_of(listener);
    const auto is_in_time = [&](ActionId member) {
        const Seen seen = input.seen(member);
        return seen.down && input.is_recent(seen.pressed_at, listener.window);
    };
    const bool completes = std::ranges::count(combo_of(listener), id) > 0 &&
                           std::ranges::all_of(combo_of(listener), is_in_time);
    return completes ? take_if_wanted(listener, id) : Verdict::decline;
}

Verdict judge_sequence(InputListener& listener, ActionId id) {
    const InputChannel& input = input_of(listener);
    const std::span steps = combo_of(listener);
    const auto latest = std::span{input.history}.last(steps.size());
    const bool completes = input.presses >= steps.size() &&
                           std::ranges::equal(steps, latest, {}, {}, &Press::action) &&
                           input.is_recent(latest.front().at, listener.window);
    return completes ? take_if_wanted(listener, id) : Verdict::decline;
}

Verdict judge_mute(InputListener&, ActionId) {
    return Verdict::block;
}

template <Edge Awaited, Verdict (*Judge)(InputListener&, ActionId)>
bool listen_for(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    check_scheduler(scheduler, waiting);
    waiting.judge = [](Listener& listener, const Event& event) {
        const InputChannel& input = input_of(listener);
        const Change& change = static_cast<const InputEvent&>(event).change;
        if (change.clears != input.clears || change.edge != Awaited)
            return Verdict::decline;
        return Judge(static_cast<InputListener&>(listener), input.actions[change.index].id);
    };
    enrol_listener(scheduler, machine, waiting);
    return false;
}

bool begin_pressed(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& listener = static_cast<InputListener&>(wait);
    check_scheduler(scheduler, listener);
    if (listener.looks_back && input_of(listener).is_buffered(listener.action, listener.window) &&
        take_if_wanted(listener, listener.action) == Verdict::take)
        return true;
    return listen_for<Edge::press, judge_pressed>(scheduler, machine, wait);
}

WaitDescription describe_combo(const MachineData&, const Wait& wait) {
    return describe_actions(static_cast<const InputListener&>(wait), combo_of(wait));
}

} // namespace

const WaitType wait_types::pressed{
    .name = "pressed", .begin = begin_pressed, .describe = describe_action};

const WaitType wait_types::released{.name = "released",
                                    .begin = listen_for<Edge::release, judge_released>,
                                    .describe = describe_action};

const WaitType wait_types::chord{
    .name = "chord", .begin = listen_for<Edge::press, judge_chord>, .describe = describe_combo};

const WaitType wait_types::sequence{.name = "sequence",
                                    .begin = listen_for<Edge::press, judge_sequence>,
                                    .describe = describe_combo};

const WaitType wait_types::mute{.name = "mute", .begin = listen_for<Edge::press, judge_mute>};

} // namespace costate::detail
