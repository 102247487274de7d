// `until_down` and `until_up`. They listen, to end at the event itself, and they are conditions,
// since `clear` and `resume` change what is down with no event.

#include "objects/input/action_names.hpp"
#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"

namespace costate::detail {
namespace {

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
void enrol_input_state(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    waiting.judge = [](Listener& listener, const Event&) {
        return has_state<Down>(watched_by(listener)) ? Verdict::notice : Verdict::decline;
    };
    enrol_listener(scheduler, machine, waiting);
    set_poll<WatchedAction, has_state<Down>>(enrol_poll(scheduler, machine, check_lane, wait),
                                             watched_by(waiting));
}

template <bool Down>
bool begin_input_state(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    check_scheduler(scheduler, waiting);
    if (has_state<Down>(watched_by(waiting)))
        return true;
    enrol_input_state<Down>(scheduler, machine, wait);
    return false;
}

} // namespace

const WaitType wait_types::until_down{.name = "until_down",
                                      .begin = begin_input_state<true>,
                                      .rejoin = enrol_input_state<true>,
                                      .describe = describe_action,
                                      .source = source_of_listener};

const WaitType wait_types::until_up{.name = "until_up",
                                    .begin = begin_input_state<false>,
                                    .rejoin = enrol_input_state<false>,
                                    .describe = describe_action,
                                    .source = source_of_listener};

} // namespace costate::detail
