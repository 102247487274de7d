#include "saves/replay/restart.hpp"

#include "machine/history.hpp"
#include "run/cancel.hpp"

#include <utility>

namespace costate::detail {

Restart::Restart(MachineData& runs_in, Frame& state, Owned<Frame> again) noexcept
    : KeepAlive(Role::for_state, sizeof(Restart)), machine_(runs_in), again_(*again.release()),
      on_(next_frame(), &again_, false) {
    next = std::exchange(state.kept, this);
    history_of(state).flaw = Flaw::diverged;
    const bool has_successor =
        state.progress == Progress::yielded || state.progress == Progress::exited;
    if (has_successor && state.child)
        drop(static_cast<Frame&>(*state.child));

    race_.parent = &state;
    race_.branches = branches_.data();
    link_branch(race_, on_);
    if (state.progress == Progress::waiting) {
        auto& old = static_cast<Wait&>(*state.child);
        old.parent = &race_;
        old.index = race_.size;
        branches_[race_.size++] = &old;
    }
    state.child = &race_;
    state.progress = Progress::waiting;
}

Restart::~Restart() {
    leave_any_list(*this);
}

void Restart::cancel_old_wait(SchedulerData& scheduler) noexcept {
    leave_any_list(*this);
    Activation activation{&machine_, scheduler.active};
    scheduler.active = &activation;
    if (race_.size > 1)
        cancel(scheduler, machine_, *branches_[1], {"load"});
    scheduler.active = activation.outer;
    race_.size = 1;
}

} // namespace costate::detail
