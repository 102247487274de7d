#include "schedule/input_channel.hpp"

namespace costate::detail {

bool InputChannel::arrive(const Event& event) noexcept {
    const Change& change = static_cast<const InputEvent&>(event).change;
    if (change.clears != clears)
        return false;
    ActionState& action = actions[change.index];
    arrived = change.index;
    before_arrival = action.seen;
    action.seen.amount = change.amount;
    if (change.edge == Edge::release)
        action.seen.down = false;
    if (change.edge == Edge::press) {
        const SchedulerData& scheduler = scheduler_of(this);
        action.seen = {change.amount, true, true, scheduler.instant, scheduler.ticks};
        std::shift_left(history.begin(), history.end(), 1);
        history.back() = {action.id, scheduler.instant};
        presses = std::min(presses + 1, history.size());
    }
    return change.edge != Edge::none;
}

ActionState& InputChannel::need(ActionId id) {
    if (ActionState* action = find(id))
        return *action;
    std::uint32_t& latest = latest_in_bucket[bucket_of(id)];
    actions.push_back(scheduler_of(this), {id, latest, 0, false, {}});
    latest = static_cast<std::uint32_t>(actions.size());
    return actions[latest - 1];
}

bool InputChannel::is_recent(Duration time, Duration window) const noexcept {
    return scheduler_of(this).instant - time <= later(window, slack);
}

bool InputChannel::is_buffered(ActionId id, Duration window) const noexcept {
    const Seen latest = seen(id);
    return latest.buffered && (latest.pressed_in_tick == scheduler_of(this).ticks ||
                               is_recent(latest.pressed_at, window));
}

void InputChannel::take(ActionId id) noexcept {
    ActionState* action = find(id);
    action->seen.buffered = false;
    consumed_from_buffer = consumed_from_buffer || action == &actions[arrived];
}

} // namespace costate::detail
