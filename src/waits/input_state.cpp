// `until_down` and `until_up`. They listen, to end at the event itself, and they are conditions,
// since `clear` changes what is down with no event.

#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"
#include "waits/action_names.hpp"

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
    return watched.input->seen(watched.action).down == Down;
}

template <bool Down>
bool begin_input_state(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& waiting = static_cast<Listener&>(wait);
    check_scheduler(scheduler, waiting);
    if (has_state<Down>(watched_by(waiting)))
        return true;
    waiting.judge = [](Listener& listener, const Event&) {
        return has_state<Down>(watched_by(listener)) ? Verdict::notice : Verdict::decline;
    };
    enrol_listener(scheduler, machine, waiting);
    const Poll poll = poll_of<WatchedAction, has_state<Down>>(watched_by(waiting));
    undo_on_failure([&] { enrol_poll(scheduler, machine, check_lane, wait, poll); },
                    [&] { withdraw_listener(waiting); });
    return false;
}

void withdraw_input_state(SchedulerData&, MachineData& machine, Wait& wait) noexcept {
    withdraw_poll(machine, check_lane, wait);
    withdraw_listener(static_cast<Listener&>(wait));
}

} // namespace

const WaitType wait_types::until_down{.name = "until_down",
                                      .begin = begin_input_state<true>,
                                      .withdraw = withdraw_input_state,
                                      .describe = describe_action};

const WaitType wait_types::until_up{.name = "until_up",
                                    .begin = begin_input_state<false>,
                                    .withdraw = withdraw_input_state,
                                    .describe = describe_action};

} // namespace costate::detail
