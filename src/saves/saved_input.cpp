#include "saves/saved_input.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_set>

namespace costate::detail {
namespace {

constexpr auto edge_words = std::to_array<std::string_view>({"none", "press", "release", "hold"});

Json write_moment(Moment moment) {
    if (moment.time == Moment{}.time)
        return nullptr;
    return {{"time", moment.time.count()}, {"tick", moment.tick}};
}

Moment read_moment(const Field& json) {
    return {json["time"].time(), json["tick"].count()};
}

Json write_level(Level level) {
    return {{"amount", level.amount}, {"down", level.down}};
}

Level read_level(const Field& json) {
    return {static_cast<float>(json["amount"].real(0, 1)), json["down"].flag()};
}

ActionId read_action_id(const Field& json) {
    using Range = std::numeric_limits<ActionId>;
    return json["action"].integer(Range::min(), Range::max());
}

Json write_action(const ActionState& action) {
    return {{"action", action.id},
            {"fed", write_level(action.fed)},
            {"queued", write_level(action.queued)},
            {"seen", write_level({action.seen.amount, action.seen.down})},
            {"buffered", action.seen.buffered},
            {"press_held", action.seen.press_held},
            {"pressed", write_moment(action.seen.pressed)}};
}

ActionState read_action(const Field& json) {
    const Level seen = read_level(json["seen"]);
    return {.id = read_action_id(json),
            .fed = read_level(json["fed"]),
            .queued = read_level(json["queued"]),
            .seen = {.amount = seen.amount,
                     .down = seen.down,
                     .buffered = json["buffered"].flag(),
                     .press_held = json["press_held"].flag(),
                     .pressed = json["pressed"] ? read_moment(json["pressed"]) : Moment{}}};
}

Json write_press(const Press& press) {
    return {{"action", press.action},
            {"at", write_moment(press.at)},
            {"ended_sequences", press.ended_sequences},
            {"held_through", press.held_through},
            {"taken", press.taken}};
}

Press read_press(const Field& json) {
    return {.action = read_action_id(json),
            .at = read_moment(json["at"]),
            .ended_sequences =
                static_cast<std::uint16_t>(json["ended_sequences"].integer(0, 0xffff)),
            .held_through = static_cast<std::uint8_t>(json["held_through"].integer(0, 0xff)),
            .taken = json["taken"].flag()};
}

} // namespace

void write_input(InputChannel& input, Json::object_t& json) {
    for (const ActionState& action : input.actions)
        json["actions"].push_back(write_action(action));
    for (const LevelChange& change : input.queued()) {
        json["changes"].push_back({{"index", change.index},
                                   {"amount", change.amount},
                                   {"edge", edge_words[static_cast<std::size_t>(change.edge)]}});
    }
    for (const Press& press : input.history())
        json["presses"].push_back(write_press(press));
    if (input.suspended_at)
        json["suspended_at"] = write_moment(*input.suspended_at);
    json["suspended_for"] = write_moment(input.suspended_for);
}

SavedInput read_input(const Field& json) {
    SavedInput saved;
    std::unordered_set<ActionId> ids;
    const Field actions = json["actions"];
    for (const Json& action : actions.items()) {
        saved.actions.push_back(read_action(actions.item(action)));
        if (!ids.insert(saved.actions.back().id).second)
            actions.refuse("a list of different actions");
    }

    const Field changes = json["changes"];
    for (const Json& item : changes.items()) {
        const Field change = changes.item(item);
        saved.changes.push_back({change["index"].index(saved.actions.size()),
                                 static_cast<float>(change["amount"].real(0, 1)),
                                 static_cast<Edge>(change["edge"].choice(edge_words))});
    }

    const Field presses = json["presses"];
    for (const Json& press : presses.items()) {
        saved.presses.push_back(read_press(presses.item(press)));
        if (!ids.contains(saved.presses.back().action) || saved.presses.size() > 2 * longest_combo)
            presses.refuse("a list of the latest presses of its actions");
    }
    if (json["suspended_at"])
        saved.suspended_at = read_moment(json["suspended_at"]);
    saved.suspended_for = read_moment(json["suspended_for"]);
    return saved;
}

void restore_input(InputChannel& input, const SavedInput& saved) {
    clear_input(&input);
    input.actions.resize(0);
    input.latest_in_bucket = {};
    for (const ActionState& action : saved.actions) {
        ActionState& added = input.need(action.id);
        added = {added.id, added.earlier_in_bucket, action.fed, action.queued, action.seen};
    }
    for (const LevelChange& change : saved.changes)
        input.changes.push_back(scheduler_of(&input), change);
    input.held_back = saved.changes.size();
    input.press_count = saved.presses.size();
    std::ranges::copy_backward(saved.presses, input.presses.end());
    input.suspended_at = saved.suspended_at;
    input.suspended_for = saved.suspended_for;
}

} // namespace costate::detail
