#include <costate/detail/input_channel.hpp>

#include "schedule/input_channel.hpp"

#include <algorithm>
#include <cmath>

namespace costate::detail {
namespace {

constexpr float down_from = 0.5F;
constexpr float up_below = 0.3F;

Duration checked_window(RawDuration window) {
    if (window.clamped() == RawDuration::not_a_number)
        refuse("an input window is not a number (NaN). Check the arithmetic that gives it");
    return window.clamped();
}

InputChannel& input_of(Channel* channel) {
    check_channel(channel);
    return static_cast<InputChannel&>(*channel);
}

const InputChannel& input_of(const Channel* channel) {
    check_channel(channel);
    return static_cast<const InputChannel&>(*channel);
}

/// A stick that moves between ticks updates its last queued event instead of adding more.
bool merge_with_last(InputChannel& input, const Change& change) noexcept {
    const Queue<Event>& events = scheduler_of(&input).events;
    if (change.edge != Edge::none || !events.first || events.last->channel != &input)
        return false;
    Change& last = static_cast<InputEvent*>(events.last)->change;
    if (last.edge != Edge::none || last.index != change.index || last.clears != change.clears)
        return false;
    last = change;
    return true;
}

} // namespace

Channel* make_input(SchedulerData& scheduler) {
    const ArenaScope scope{&scheduler};
    return new InputChannel;
}

void set_action(Channel* channel, ActionId id, float amount) {
    InputChannel& input = input_of(channel);
    if (std::isnan(amount))
        refuse("Input::set was given an amount that is not a number (NaN). Pass 0 to 1");
    amount = std::clamp(amount, 0.0F, 1.0F);
    ActionState& action = input.need(id);
    if (amount == action.fed_amount)
        return;

    const bool down = amount >= (action.fed_down ? up_below : down_from);
    const Edge edge = down == action.fed_down ? Edge::none : down ? Edge::press : Edge::release;
    Change change{static_cast<std::size_t>(&action - input.actions.begin()), amount, edge,
                  input.clears};
    if (!merge_with_last(input, change)) {
        constexpr auto make = [](void* fed) -> Event* {
            return new InputEvent{*static_cast<Change*>(fed)};
        };
        post(channel, make, &change);
    }
    action.fed_amount = amount;
    action.fed_down = down;
}

void release_actions(Channel* channel) {
    for (const ActionState& action : input_of(channel).actions)
        set_action(channel, action.id, 0);
}

void clear_input(Channel* channel) {
    InputChannel& input = input_of(channel);
    ++input.clears;
    input.presses = 0;
    input.before_arrival = {};
    for (ActionState& action : input.actions)
        action = {action.id, action.earlier_in_bucket, 0, false, {}};
}

float action_value(const Channel* channel, ActionId id) {
    return input_of(channel).seen(id).amount;
}

bool action_down(const Channel* channel, ActionId id) {
    return input_of(channel).seen(id).down;
}

bool take_press(Channel* channel, ActionId id, RawDuration window) {
    InputChannel& input = input_of(channel);
    if (!input.is_buffered(id, checked_window(window)))
        return false;
    input.take(id);
    return true;
}

void InputListener::look_back(RawDuration span) {
    window = checked_window(span);
    looks_back = true;
}

void ActionList::add(ActionId action) {
    if (size == longest_combo)
        refuse("a chord or sequence has at most 16 actions. Split it in two");
    actions[size++] = action;
}

ComboListener::ComboListener(WaitKind which, Channel* input, const ActionList& actions,
                             RawDuration span)
    : InputListener(which, input, {}), combo(actions) {
    if (combo.size == 0)
        refuse("a chord or sequence has no actions. Give it at least one");
    look_back(span);
}

} // namespace costate::detail
