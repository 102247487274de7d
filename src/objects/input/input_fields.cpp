// An `Input` in a save: what is down, buffered and queued, and its latest presses.

#include "objects/input/input_channel.hpp"

#include <limits>

namespace costate::detail {
namespace {

constexpr auto edge_words = std::to_array<std::string_view>({"none", "press", "release", "hold"});

void amount_field(float& amount, Fields& fields) {
    double wide = amount;
    fields.real("amount", wide, 0, 1);
    amount = static_cast<float>(wide);
}

void action_field(ActionId& id, Fields& fields) {
    using Range = std::numeric_limits<ActionId>;
    fields.number("action", id, Range::min(), Range::max());
}

void moment_fields(Fields::Key key, Moment& moment, Fields& fields) {
    fields.group(key, [&] {
        // An input that was suspended in the slack past the end of a tick has less than none.
        std::int64_t time = moment.time.count();
        fields.number("time", time, -largest_count, largest_count);
        moment.time = Duration{time};
        fields.count("tick", moment.tick);
    });
}

void level_fields(Fields::Key key, float& amount, bool& down, Fields& fields) {
    fields.group(key, [&] {
        amount_field(amount, fields);
        fields.flag("down", down);
    });
}

void action_fields(ActionState& action, Fields& fields) {
    level_fields("fed", action.fed.amount, action.fed.down, fields);
    level_fields("queued", action.queued.amount, action.queued.down, fields);
    level_fields("seen", action.seen.amount, action.seen.down, fields);
    fields.flag("buffered", action.seen.buffered);
    fields.flag("press_held", action.seen.press_held);
    if (fields.has("pressed", action.seen.pressed.time != Moment{}.time))
        moment_fields("pressed", action.seen.pressed, fields);
    else
        fields.null("pressed");
}

/// Returns whether the input has its action.
bool press_fields(const InputChannel& input, Press& press, Fields& fields) {
    ActionId id = fields.reads() ? 0 : input.action_of(press);
    action_field(id, fields);
    const ActionState* action = input.find(id);
    press.index = action ? static_cast<std::uint32_t>(action - input.actions.begin()) : 0;
    moment_fields("at", press.at, fields);
    fields.number("ended_sequences", press.ended_sequences, 0, 0xffff);
    fields.number("held_through", press.held_through, 0, 0xff);
    fields.flag("taken", press.taken);
    return action != nullptr;
}

} // namespace

void InputChannel::fields(Fields& fields) {
    if (fields.reads()) {
        forget_events();
        actions.resize(0);
        latest_in_bucket = {};
        suspended_at.reset();
    }
    const std::size_t listed = fields.list("actions", actions.size(), [&](std::size_t index) {
        ActionId id = fields.reads() ? 0 : actions[index].id;
        action_field(id, fields);
        action_fields(need(id), fields);
    });
    fields.require(listed == actions.size(), "actions", "a list of different actions");

    fields.list("changes", queued().size(), [&](std::size_t index) {
        // It counts as held back, until the load queues its event.
        if (fields.reads()) {
            changes.push_back(scheduler_of(this), {});
            ++held_back;
        }
        LevelChange& change = queued()[index];
        fields.number("index", change.index, 0, static_cast<std::int64_t>(listed) - 1);
        amount_field(change.amount, fields);
        change.edge = static_cast<Edge>(
            fields.choice("edge", static_cast<std::size_t>(change.edge), edge_words));
    });

    bool has_their_actions = true;
    const std::size_t latest = fields.list("presses", press_count, [&](std::size_t index) {
        if (fields.reads())
            add_press({});
        has_their_actions &=
            press_fields(*this, fields.reads() ? presses.back() : history()[index], fields);
    });
    fields.require(latest == press_count && has_their_actions, "presses",
                   "a list of the latest presses of its actions");

    if (fields.has("suspended_at", suspended_at.has_value()))
        moment_fields("suspended_at", suspended_at ? *suspended_at : suspended_at.emplace(),
                      fields);
    is_suspended_by_machine =
        fields.has("suspended_by_machine", suspended_at && is_suspended_by_machine);
    if (is_suspended_by_machine)
        fields.flag("suspended_by_machine", is_suspended_by_machine);
    moment_fields("suspended_for", suspended_for, fields);
    note_amounts();
}

Event* InputChannel::event_fields(Fields& fields, Event*) {
    if (!fields.reads())
        return nullptr;
    fields.require(held_back > 0, "object", "an object that can have this event");
    --held_back;
    return fields.job == Fields::Job::read ? new InputEvent{clears} : nullptr;
}

} // namespace costate::detail
