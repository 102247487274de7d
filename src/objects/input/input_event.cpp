// The waits for one event of an input: `pressed`, `released` and `mute`.

#include "objects/input/input_event.hpp"

#include "objects/input/action_names.hpp"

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

Verdict judge_mute(InputListener&, ActionId) {
    return Verdict::block;
}

bool begin_pressed(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& listener = static_cast<InputListener&>(wait);
    check_scheduler(scheduler, listener);
    if (listener.buffer >= Duration::zero() &&
        input_of(listener).is_buffered(listener.action, listener.buffer) &&
        judge_pressed(listener, listener.action) == Verdict::take)
        return true;
    return listen_for<Edge::press, judge_pressed>(scheduler, machine, wait);
}

} // namespace

const WaitType wait_types::pressed{.name = "pressed",
                                   .begin = begin_pressed,
                                   .rejoin = rejoin_for_press<judge_pressed>,
                                   .describe = describe_action,
                                   .source = source_of_listener};

const WaitType wait_types::released{.name = "released",
                                    .begin = listen_for<Edge::release, judge_released>,
                                    .describe = describe_action,
                                    .source = source_of_listener};

const WaitType wait_types::mute{
    .name = "mute", .begin = listen_for<Edge::press, judge_mute>, .source = source_of_listener};

} // namespace costate::detail
