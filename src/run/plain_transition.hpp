#pragma once

// Most transitions are plain: a top state yields, with nothing to hand over, check or report.

#include "base/limits.hpp"
#include "machine/frames.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Whether the frame has yielded in that way, after `steps` steps that took no time.
inline bool has_plain_transition(const SchedulerData& scheduler, const Frame& frame,
                                 std::size_t steps) noexcept {
    return frame.progress == Progress::yielded && !frame.parent && !frame.keeps && frame.child &&
           !static_cast<Frame*>(frame.child)->keeps && !scheduler.hooks->observed() &&
           steps + steps_shown < scheduler.limits.instant_steps;
}

/// Destroys `state`, and returns its successor, which is then the machine's root but not started.
inline Frame& make_plain_transition(SchedulerData& scheduler, MachineData& machine,
                                    Frame& state) noexcept {
    auto& successor = static_cast<Frame&>(*state.child);
    adopt(scheduler, successor);
    machine.root = nullptr;
    destroy(scheduler, state);
    machine.root = &successor;
    return successor;
}

/// False if the exit actions have asked for something, or have attached an observer.
inline bool can_start_plainly(const SchedulerData& scheduler, const MachineData& machine) noexcept {
    return !machine.interrupted && !scheduler.hooks->observed();
}

} // namespace costate::detail
