// The waits for one action of an input, and `mute`.

#include "objects/input/input_waits.hpp"

#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"

namespace costate::detail {
namespace {

Verdict judge_pressed(InputListener& listener, ActionId id) {
    if (id != listener.action || !is_wanted(listener))
        return Verdict::decline;
    input_of(listener).take(id);
    return Verdict::take;
}

Verdict judge_released(InputListener& listener, ActionId id) {
    return id == listener.action ? Verdict::take : Verdict::decline;
}

bool begin_released(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    return static_cast<InputListener&>(wait).was_released ||
           listen_for<Edge::release, judge_released>(scheduler, machine, wait);
}

void note_release(Listener& listener) noexcept {
    auto& waiting = static_cast<InputListener&>(listener);
    const InputChannel& input = input_of(listener);
    if (input.arrived.edge == Edge::release &&
        input.actions[input.arrived.index].id == waiting.action)
        waiting.was_released = true;
}

void released_fields(Wait* leaf, Fields& fields) {
    bool blank = false;
    bool& was_released = leaf ? static_cast<InputListener*>(leaf)->was_released : blank;
    if (fields.has("released", was_released))
        fields.flag("released", was_released);
}

Verdict judge_mute(InputListener&, ActionId) {
    return Verdict::block;
}

bool take_buffered_press(InputListener& listener) {
    return input_of(listener).is_buffered(listener.action, listener.buffer) &&
           judge_pressed(listener, listener.action) == Verdict::take;
}

/// What `until_down` and `until_up` poll. They listen, to end at the event itself, and they are
/// conditions, since `clear` and `resume` change what is down with no event. The poll is dormant
/// until the input knows of such a change.
struct WatchedAction {
    const InputChannel* input;
    ActionId action;
};

WatchedAction watched_by(const Listener& listener) noexcept {
    return {&input_of(listener), static_cast<const InputListener&>(listener).action};
}

template <bool Down>
bool has_state(WatchedAction watched, std::size_t = 0, const Sweep& = {}) noexcept {
    return !watched.input->suspended_at && watched.input->seen(watched.action).down == Down;
}

template <bool Down>
COSTATE_INLINE Poll& enrol_input_state(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    waiting.judge = [](Listener& listener, const Event&) {
        return has_state<Down>(watched_by(listener)) ? Verdict::notice : Verdict::decline;
    };
    enrol_listener(scheduler, machine, waiting);
    Poll& poll = enrol_poll(scheduler, machine, check_lane, wait);
    set_poll<WatchedAction, has_state<Down>>(poll, watched_by(waiting));
    return poll;
}

template <bool Down>
void rejoin_input_state(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_input_state<Down>(scheduler, machine, wait);
}

template <bool Down>
bool begin_input_state(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    check_scheduler(scheduler, waiting);
    if (has_state<Down>(watched_by(waiting)))
        return true;
    const Poll& poll = enrol_input_state<Down>(scheduler, machine, wait);
    // Around its turn at an event, a machine sees the input as it was before that too.
    if (!input_of(waiting).is_before_arrival && !(machine.page->to_offer & bit(machine.slot)))
        make_dormant(machine, check_lane, poll);
    return false;
}

} // namespace

bool is_muted(const InputListener& listener) noexcept {
    const auto is_mute = [&](Node& node) {
        return is_leaf(node) && node.progress == Progress::waiting &&
               static_cast<Wait&>(node).wait_kind == WaitKind::mute &&
               static_cast<Listener&>(node).channel == listener.channel;
    };
    for (const Node* at = &listener; at->parent; at = at->parent) {
        if (at->parent->kind != NodeKind::race)
            continue;
        for (Wait* const* earlier = static_cast<Group*>(at->parent)->branches; *earlier != at;
             ++earlier) {
            if (find_node(*earlier, is_mute))
                return true;
        }
    }
    return false;
}

const WaitType wait_types::pressed = for_press<InputListener, judge_pressed, take_buffered_press>(
    {.name = "pressed", .describe = describe_action});
const WaitType wait_types::released =
    on_input({.name = "released",
              .begin = begin_released,
              .note_while_held = note_release,
              .describe = describe_action,
              .fields = released_fields,
              .settle = [](Wait& wait) noexcept {
                  return !static_cast<InputListener&>(wait).was_released;
              }});

const WaitType wait_types::mute =
    on_input({.name = "mute", .begin = listen_for<Edge::press, judge_mute>});

const WaitType wait_types::until_down = on_input({.name = "until_down",
                                                  .begin = begin_input_state<true>,
                                                  .rejoin = rejoin_input_state<true>,
                                                  .describe = describe_action});

const WaitType wait_types::until_up = on_input({.name = "until_up",
                                                .begin = begin_input_state<false>,
                                                .rejoin = rejoin_input_state<false>,
                                                .describe = describe_action});

} // namespace costate::detail
