#include "objects/input/input_channel.hpp"

#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

ActionId awaited_by(const Listener& listener) noexcept {
    return static_cast<const InputListener&>(listener).action;
}

/// False if a wait that is not for a level is sure to decline this change.
bool may_want(const Listener& listener, ActionId id, Edge edge) noexcept {
    switch (listener.wait_kind) {
    case WaitKind::pressed:
        return edge == Edge::press && awaited_by(listener) == id;
    case WaitKind::released:
        return edge == Edge::release && awaited_by(listener) == id;
    case WaitKind::sequence: {
        const auto& combo = static_cast<const ComboListener&>(listener).combo;
        return edge == Edge::press && combo.actions[combo.size - 1] == id;
    }
    default:
        return edge == Edge::press;
    }
}

} // namespace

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
    note_amount(action);
    if (arrived.edge != Edge::none) {
        action.seen.down = arrived.edge != Edge::release;
        // These are offered the event, but an earlier branch may keep it from them.
        for (const Listener* each = listeners; each; each = each->links.next) {
            if (awaited_by(*each) == action.id && is_level_wait(*each))
                rouse(*each->machine, *each);
        }
    }
    if (arrived.edge == Edge::press) {
        action.seen.buffered = true;
        action.seen.press_held = true;
        action.seen.pressed = now();
        // It counts as a press of the next tick, so that the next update can take it.
        action.seen.pressed.tick += scheduler_of(this).is_flushing ? 1 : 0;
        add_press({action.seen.pressed, static_cast<std::uint32_t>(arrived.index)});
    } else if (arrived.edge == Edge::release) {
        action.seen.press_held = false;
        // Once a press of it has been released, so have all that came before.
        for (std::size_t back = 0; back < press_count; ++back) {
            Press& press = presses[presses.size() - 1 - back];
            if (press.index != arrived.index)
                continue;
            if (press.held_through != Press::still_down)
                break;
            press.held_through = static_cast<std::uint8_t>(back);
        }
    }
    return arrived.edge == Edge::press || arrived.edge == Edge::release;
}

void InputChannel::toggle_arrival() noexcept {
    std::swap(actions[arrived.index].seen, before_arrival);
    note_amount(actions[arrived.index]);
    is_before_arrival = !is_before_arrival;
}

void InputChannel::note_amounts() noexcept {
    std::ranges::fill(table.of, 0.0F);
    for (const ActionState& action : actions)
        note_amount(action);
}

void InputChannel::sift(Listener*& offers) noexcept {
    const ActionId id = actions[arrived.index].id;
    bool may_any_end = false;
    for (Listener* rest = offers; rest;) {
        Listener& each = *std::exchange(rest, rest->links.next);
        if (is_level_wait(each))
            may_any_end |= seen(awaited_by(each)).down == (each.wait_kind == WaitKind::until_down);
        else if (may_want(each, id, arrived.edge))
            may_any_end = true;
        else
            put_back(each);
    }
    // Else the code that one wait wakes may yet change the level of another.
    while (offers && !may_any_end)
        put_back(*offers);
}

void InputChannel::rouse_level_waits() noexcept {
    SchedulerData& scheduler = scheduler_of(this);
    const auto rouse_all = [&](const Listener* each) {
        for (; each; each = each->links.next) {
            if (each->channel != this || !is_level_wait(*each))
                continue;
            scheduler.disturb_sweep();
            rouse(*each->machine, *each);
        }
    };
    rouse_all(listeners);
    for (const SlotPage* page = scheduler.slots.next_page(event_lane, 0); page;
         page = scheduler.slots.next_page(event_lane, page->number + std::size_t{1}))
        std::ranges::for_each(*page->offers, rouse_all);
}

void InputChannel::forget_events() noexcept {
    ++clears;
    changes.resize(0);
    delivered = held_back = press_count = 0;
    arrived.edge = Edge::none;
    before_arrival = {};
    for (ActionState& action : actions)
        action = {action.id, action.earlier_in_bucket};
    note_amounts();
    rouse_level_waits();
}

ActionState& InputChannel::add(ActionId id) {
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
    if (const auto latest = std::find_if(
            all.rbegin(), all.rend(), [&](const Press& press) { return action_of(press) == id; });
        latest != all.rend())
        latest->taken = true;
}

void InputChannel::take(Press& press) noexcept {
    press.taken = true;
    if (std::none_of(&press + 1, history().data() + history().size(),
                     [&](const Press& later_one) { return later_one.index == press.index; }))
        take(action_of(press));
}

} // namespace costate::detail
