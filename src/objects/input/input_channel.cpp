#include "objects/input/input_channel.hpp"

namespace costate::detail {

bool InputChannel::arrive(const Event& event) noexcept {
    if (is_stale(event))
        return false;
    if (suspended_at) {
        ++held_back;
        return false;
    }
    arrived = changes[delivered++];
    if (delivered == changes.size()) {
        changes.resize(0);
        delivered = 0;
    }

    ActionState& action = actions[arrived.index];
    before_arrival = action.seen;
    action.seen.amount = arrived.amount;
    if (arrived.edge != Edge::none)
        action.seen.down = arrived.edge != Edge::release;
    if (arrived.edge == Edge::press) {
        action.seen.buffered = true;
        action.seen.press_held = true;
        action.seen.pressed = now();
        // It counts as a press of the next tick, so that the next update can take it.
        action.seen.pressed.tick += scheduler_of(this).is_flushing ? 1 : 0;
        add_press({action.id, action.seen.pressed});
    } else if (arrived.edge == Edge::release) {
        action.seen.press_held = false;
        for (Press& press : history()) {
            if (press.action == action.id && press.held_through == Press::still_down)
                press.held_through = static_cast<std::uint8_t>(&presses.back() - &press);
        }
    }
    return arrived.edge == Edge::press || arrived.edge == Edge::release;
}

void InputChannel::toggle_arrival() noexcept {
    std::swap(actions[arrived.index].seen, before_arrival);
    is_before_arrival = !is_before_arrival;
}

void InputChannel::forget_events() noexcept {
    ++clears;
    changes.resize(0);
    delivered = held_back = press_count = 0;
    arrived.edge = Edge::none;
    before_arrival = {};
    for (ActionState& action : actions)
        action = {action.id, action.earlier_in_bucket};
}

ActionState& InputChannel::need(ActionId id) {
    if (ActionState* action = find(id))
        return *action;
    std::uint32_t& latest = latest_in_bucket[bucket_of(id)];
    actions.push_back(scheduler_of(this), {id, latest});
    latest = static_cast<std::uint32_t>(actions.size());
    return actions[latest - 1];
}

Moment InputChannel::now() const noexcept {
    const SchedulerData& scheduler = scheduler_of(this);
    return suspended_at.value_or(
        Moment{scheduler.instant - suspended_for.time, scheduler.ticks - suspended_for.tick});
}

bool InputChannel::is_recent(Moment moment, Duration window) const noexcept {
    return !suspended_at && (moment.tick == now().tick || moment.tick == now().tick + 1 ||
                             is_within(moment, now(), window));
}

std::span<Press> InputChannel::history() noexcept {
    const std::span<Press> real = std::span{presses}.last(press_count);
    const bool hides_last = is_before_arrival && arrived.edge == Edge::press && !real.empty();
    return real.first(real.size() - (hides_last ? 1 : 0));
}

void InputChannel::add_press(const Press& press) noexcept {
    std::shift_left(presses.begin(), presses.end(), 1);
    presses.back() = press;
    press_count = std::min(press_count + 1, presses.size());
}

void InputChannel::take(ActionId id) noexcept {
    ActionState* action = find(id);
    action->seen.buffered = false;
    consumed_from_buffer = consumed_from_buffer || action == &actions[arrived.index];
    const std::span<Press> all = history();
    if (const auto latest = std::find_if(all.rbegin(), all.rend(),
                                         [id](const Press& press) { return press.action == id; });
        latest != all.rend())
        latest->taken = true;
}

void InputChannel::take(Press& press) noexcept {
    press.taken = true;
    if (std::none_of(&press + 1, history().data() + history().size(),
                     [&](const Press& later_one) { return later_one.action == press.action; }))
        take(press.action);
}

} // namespace costate::detail
