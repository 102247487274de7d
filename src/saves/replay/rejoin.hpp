#pragma once

// Has a replayed tree wait again. Unlike a thaw, this ends no wait and runs no user code.
// A state that could not be replayed waits for the next tick instead, and then yields itself.

#include "schedule/scheduler_data.hpp"

#include <costate/detail/groups.hpp>
#include <costate/on.hpp>
#include <costate/waits.hpp>

#include <array>

namespace costate::detail {

/// Whether all of the tree can simply go on waiting. If not, it has work left for a runner.
bool can_rejoin(const SchedulerData& scheduler, Frame& root) noexcept;

void rejoin(SchedulerData& scheduler, MachineData& machine);

/// Fits its leaves to what the load has made, even if they stay frozen.
void settle_leaves(Frame& root) noexcept;

/// The wait of a state that starts again, which keeps it alive. Until `cancel_old_wait`, it races
/// the wait that the replay had reached, so that all below that is still in the machine's tree.
struct Restart final : KeepAlive {
    /// `state` has stopped at any point of its body. `again` is the same state, unstarted.
    Restart(MachineData& runs_in, Frame& state, Owned<Frame> again) noexcept;
    ~Restart() override;

    /// Runs the exit actions of the states below it. It leaves its list.
    void cancel_old_wait(SchedulerData& scheduler) noexcept;

    /// In the load's list of those that have an old wait.
    Links<Restart> links;

private:
    MachineData& machine_;
    FramePtr again_;
    OnWait<TickCountWait, OnMade> on_;
    Group race_{WaitKind::race};
    std::array<Wait*, 2> branches_{};
};

} // namespace costate::detail
