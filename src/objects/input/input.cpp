#include <costate/detail/input_channel.hpp>

#include "objects/input/input_channel.hpp"
#include "schedule/recorder.hpp"

#include <algorithm>
#include <cmath>

namespace costate::detail {
namespace {

InputChannel& input_of(Channel* channel) {
    check_channel(channel);
    return static_cast<InputChannel&>(*channel);
}

Subject subject_of(InputChannel& input, ActionId id = 0) noexcept {
    return {.object = &input.identity, .action = id};
}

std::optional<Change> change_to(const InputChannel& input) {
    return Change::begin(scheduler_of(&input), Effect::alters);
}

void post_event(Change leave, InputChannel& input) {
    constexpr auto make = [](void* erased) -> Event* {
        return new InputEvent{static_cast<InputChannel*>(erased)->clears};
    };
    post_uncounted(leave, &input, make, &input);
}

/// Queues the change from what the action will be to `level`. Going down is `down_edge`.
COSTATE_INLINE void queue_change(Change leave, InputChannel& input, ActionState& action,
                                 Level level, Edge down_edge) {
    if (level.amount == action.queued.amount && level.down == action.queued.down)
        return;
    const Edge edge = level.down == action.queued.down ? Edge::none
                      : level.down                     ? down_edge
                                                       : Edge::release;
    const LevelChange change{static_cast<std::size_t>(&action - input.actions.begin()),
                             level.amount, edge};

    // A stick that moves between ticks updates its last queued change instead of adding more.
    SchedulerData& scheduler = scheduler_of(&input);
    LevelChange* last = input.queued().empty() ? nullptr : &input.queued().back();
    if (edge == Edge::none && last && last->edge == Edge::none && last->index == change.index &&
        scheduler.events.first && scheduler.events.last->channel == &input) {
        *last = change;
    } else {
        input.changes.make_room(scheduler);
        // What a resume queues counts towards the limit on events, but is not dropped past it.
        if (!scheduler.closed && (admit_event(leave) || down_edge == Edge::hold)) {
            post_event(leave, input);
            input.changes.push_back(scheduler, change);
        }
    }
    action.queued = level;
}

/// Has the action read at once as it was last fed, unless a press of it is yet to be delivered.
void bring_up_to_date(InputChannel& input, ActionState& action) noexcept {
    const auto index = static_cast<std::size_t>(&action - input.actions.begin());
    if (std::ranges::any_of(input.queued(), [&](const LevelChange& change) {
            return change.index == index && change.edge == Edge::press;
        }))
        return;
    action.seen.down = action.fed.down;
    action.seen.amount = action.fed.amount;
    // Its older changes must not undo that, but for a release, which has to be delivered.
    for (LevelChange& change : input.queued()) {
        if (change.index != index || change.edge == Edge::release)
            continue;
        change.amount = action.fed.amount;
        change.edge = action.fed.down ? change.edge : Edge::none;
    }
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
    const auto leave = change_to(input);
    if (!leave)
        return;
    amount = std::clamp(amount, 0.0F, 1.0F);
    ActionState& action = input.need(id);
    const Level level{amount, amount >= (action.fed.down ? up_below : down_from)};
    if (!input.suspended_at)
        queue_change(*leave, input, action, level, Edge::press);
    action.fed = level;
}

void release_actions(Channel* channel) {
    for (const ActionState& action : input_of(channel).actions)
        set_action(channel, action.id, 0);
}

void clear_input(Channel* channel) {
    InputChannel& input = input_of(channel);
    if (change_to(input))
        input.forget_events();
}

void suspend_input(Channel* channel) {
    InputChannel& input = input_of(channel);
    if (change_to(input) && !input.suspended_at) {
        input.suspended_at = input.now();
        input.is_suspended_by_machine = scheduler_of(&input).acting_machine() != nullptr;
        input.note_amounts();
    }
}

void resume_input(Channel* channel) {
    InputChannel& input = input_of(channel);
    const auto leave = change_to(input);
    if (!input.suspended_at || !leave)
        return;
    // If memory runs out it stays suspended, and another call goes on from there.
    for (; input.held_back > 0; --input.held_back)
        post_event(*leave, input);
    for (ActionState& action : input.actions)
        queue_change(*leave, input, action, action.fed, Edge::hold);
    for (ActionState& action : input.actions)
        bring_up_to_date(input, action);
    const SchedulerData& scheduler = scheduler_of(&input);
    input.suspended_for = {scheduler.instant - input.suspended_at->time,
                           scheduler.ticks - input.suspended_at->tick};
    input.suspended_at.reset();
    input.note_amounts();
    input.rouse_level_waits();
}

bool is_input_suspended(Channel* channel) {
    InputChannel& input = input_of(channel);
    return answer(Query::suspended, subject_of(input),
                  [&input] { return input.suspended_at.has_value(); });
}

float action_value(Channel* channel, ActionId id) {
    InputChannel& input = input_of(channel);
    return answer(Query::value, subject_of(input, id),
                  [&input, id] { return input.suspended_at ? 0 : input.seen(id).amount; });
}

float action_axis(Channel* channel, ActionId minus, ActionId plus) {
    // A save has the two answers in this order.
    const float forward = action_value(channel, plus);
    return forward - action_value(channel, minus);
}

bool action_down(Channel* channel, ActionId id) {
    InputChannel& input = input_of(channel);
    return answer(Query::down, subject_of(input, id),
                  [&input, id] { return !input.suspended_at && input.seen(id).down; });
}

bool take_press(Channel* channel, ActionId id, RawDuration window) {
    InputChannel& input = input_of(channel);
    const Duration span = checked_window(window);
    return answer(Query::take, subject_of(input, id), [&] {
        if (!change_to(input) || !input.is_buffered(id, span))
            return false;
        input.take(id);
        return true;
    });
}

Duration checked_window(RawDuration window) {
    if (window.clamped() == RawDuration::not_a_number)
        refuse("an input window is not a number (NaN). Check the arithmetic that gives it");
    return window.clamped();
}

void refuse_combo(std::size_t size) {
    refuse(size == 0 ? "a chord or sequence has no actions. Give it at least one"
                     : "a chord or sequence has at most 16 actions. Split it in two");
}

void hold_only(InputChannel& input, std::span<const HeldKey> keys) {
    const bool stays_suspended = input.suspended_at && input.is_suspended_by_machine;
    suspend_input(&input);
    for (ActionState& action : input.actions)
        action.fed = {};
    for (const HeldKey& key : keys)
        input.need(key.action).fed = key.level;
    if (!stays_suspended)
        resume_input(&input);
}

} // namespace costate::detail
