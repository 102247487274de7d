#include <costate/detail/input_channel.hpp>

#include "memory/array.hpp"
#include "schedule/events.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace costate::detail {
namespace {

constexpr float down_from = 0.5F;
constexpr float up_below = 0.3F;

enum class Edge : std::uint8_t { none, press, release };

struct Change {
    /// Of the action, in `InputChannel::actions`.
    std::size_t index;
    float amount;
    Edge edge;
    /// How often the input had been cleared when this was fed.
    std::uint64_t clears;
};

struct InputEvent final : Event {
    explicit InputEvent(const Change& fed) noexcept : Event(sizeof(InputEvent)), change(fed) {}

    Change change;
};

/// An action as of the events delivered so far.
struct Seen {
    float amount = 0;
    bool down = false;
    /// Its latest press has not been taken.
    bool buffered = false;
    Duration pressed_at{};
    std::uint64_t pressed_in_tick = 0;
};

struct ActionState {
    ActionId id;
    /// As of the events fed so far.
    float fed_amount = 0;
    bool fed_down = false;
    Seen seen;
};

struct Press {
    ActionId action;
    Duration at;
};

bool is_recent(const SchedulerData& scheduler, Duration time, Duration window) noexcept {
    return scheduler.instant - time <= later(window, slack);
}

Duration checked_window(RawDuration window) {
    if (window.clamped() == RawDuration::not_a_number)
        refuse("an input window is not a number (NaN). Check the arithmetic that gives it");
    return window.clamped();
}

struct InputChannel final : Channel {
    ~InputChannel() override { actions.reset(); }

    [[nodiscard]] ActionState* find(ActionId id) const noexcept {
        ActionState* found = std::ranges::find(actions, id, &ActionState::id);
        return found == actions.end() ? nullptr : found;
    }

    [[nodiscard]] Seen seen(ActionId id) const noexcept {
        const ActionState* action = find(id);
        return action ? action->seen : Seen{};
    }

    bool arrive(const Event& event) noexcept override {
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

    void toggle_arrival() noexcept override { std::swap(actions[arrived].seen, before_arrival); }

    [[nodiscard]] bool is_buffered(ActionId id, Duration window) const noexcept {
        const SchedulerData& scheduler = scheduler_of(this);
        const Seen latest = seen(id);
        return latest.buffered && (latest.pressed_in_tick == scheduler.ticks ||
                                   is_recent(scheduler, latest.pressed_at, window));
    }

    void take(ActionId id) noexcept {
        ActionState* action = find(id);
        action->seen.buffered = false;
        consumed_from_buffer = consumed_from_buffer || action == &actions[arrived];
    }

    [[nodiscard]] bool completes_chord(const ComboListener& chord, ActionId id) const noexcept {
        const std::span members{chord.combo.actions, chord.combo.size};
        return std::ranges::count(members, id) > 0 &&
               std::ranges::all_of(members, [&](ActionId member) {
                   return seen(member).down &&
                          is_recent(scheduler_of(this), seen(member).pressed_at, chord.window);
               });
    }

    [[nodiscard]] bool completes_sequence(const ComboListener& sequence) const noexcept {
        const std::span steps{sequence.combo.actions, sequence.combo.size};
        const auto latest = std::span{history}.last(steps.size());
        return presses >= steps.size() &&
               std::ranges::equal(steps, latest, {}, {}, &Press::action) &&
               is_recent(scheduler_of(this), latest.front().at, sequence.window);
    }

    ActionNamer namer = nullptr;
    Array<ActionState> actions;
    /// The latest presses, oldest first; the last `presses` of them are real.
    std::array<Press, longest_combo> history{};
    std::size_t presses = 0;
    std::uint64_t clears = 0;
    /// The action of the latest event to arrive, and what that event replaced.
    std::size_t arrived = 0;
    Seen before_arrival;
};

InputChannel& input_of(Channel* channel) {
    check_channel(channel);
    return static_cast<InputChannel&>(*channel);
}

const InputChannel& input_of(const Channel* channel) {
    check_channel(channel);
    return static_cast<const InputChannel&>(*channel);
}

Verdict take_if_wanted(InputListener& listener, InputChannel& input, ActionId id) {
    if (listener.wanted && !listener.wanted(listener))
        return Verdict::decline;
    input.take(id);
    return Verdict::take;
}

Verdict judge_input(Listener& base, const Event* event) {
    auto& listener = static_cast<InputListener&>(base);
    InputChannel& input = input_of(listener.channel);
    const Change* change = event ? &static_cast<const InputEvent*>(event)->change : nullptr;

    if (listener.kind == NodeKind::input_state) {
        const bool wants_down = listener.label == Label::until_down;
        return input.seen(listener.action).down == wants_down ? Verdict::notice : Verdict::decline;
    }
    if (!change) {
        const bool buffered = listener.label == Label::pressed && listener.looks_back &&
                              input.is_buffered(listener.action, listener.window);
        return buffered ? take_if_wanted(listener, input, listener.action) : Verdict::decline;
    }

    const ActionId id = input.actions[change->index].id;
    const Edge awaited = listener.label == Label::released ? Edge::release : Edge::press;
    if (change->clears != input.clears || change->edge != awaited)
        return Verdict::decline;

    bool matches = false;
    switch (listener.label) {
    case Label::mute:
        return Verdict::block;
    case Label::released:
        return id == listener.action ? Verdict::take : Verdict::decline;
    case Label::chord:
        matches = input.completes_chord(static_cast<ComboListener&>(listener), id);
        break;
    case Label::sequence:
        matches = input.completes_sequence(static_cast<ComboListener&>(listener));
        break;
    default:
        matches = id == listener.action;
    }
    return matches ? take_if_wanted(listener, input, id) : Verdict::decline;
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

Channel* make_input(SchedulerData& scheduler, ActionNamer namer) {
    const ArenaScope scope{&scheduler};
    auto* input = new InputChannel;
    input->namer = namer;
    return input;
}

std::string_view action_name(const Channel* channel, ActionId id) {
    const ActionNamer namer = input_of(channel).namer;
    return namer ? namer(id) : "";
}

void set_action(Channel* channel, ActionId id, float amount) {
    InputChannel& input = input_of(channel);
    if (std::isnan(amount))
        refuse("Input::set was given an amount that is not a number (NaN). Pass 0 to 1");
    amount = std::clamp(amount, 0.0F, 1.0F);
    if (!input.find(id))
        input.actions.push_back(scheduler_of(channel), {id, 0, false, {}});
    ActionState& action = *input.find(id);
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
        action = {action.id, 0, false, {}};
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

InputListener::InputListener(Label listener_label, Channel* input, ActionId awaited)
    : Listener(listener_label == Label::until_down || listener_label == Label::until_up
                   ? NodeKind::input_state
                   : NodeKind::listener,
               listener_label, input),
      action(awaited) {
    judge = &judge_input;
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

ComboListener::ComboListener(Label listener_label, Channel* input, const ActionList& actions,
                             RawDuration span)
    : InputListener(listener_label, input, {}), combo(actions) {
    if (combo.size == 0)
        refuse("a chord or sequence has no actions. Give it at least one");
    look_back(span);
}

} // namespace costate::detail
