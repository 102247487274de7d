#pragma once

#include "schedule/change.hpp"

#include <cstddef>
#include <exception>

namespace costate::detail {

/// Spans a call into the scheduler that may run user code. As the outermost one returns, it runs
/// what was deferred and tidies up.
class CallScope : public Change {
public:
    COSTATE_INLINE explicit CallScope(Change change) noexcept
        : Change(change), scope_(&change.scheduler()) {
        SchedulerData& called = change.scheduler();
        called.retain();
        ++called.calls;
        ++called.calls_so_far;
        called.disturb_sweep();
    }
    CallScope(const CallScope&) = delete;
    CallScope& operator=(const CallScope&) = delete;

    COSTATE_INLINE ~CallScope() {
        SchedulerData& called = scheduler();
        if (called.deferred.first || called.closed || called.overflow.depth != 0) [[unlikely]] {
            end_carefully();
            return;
        }
        if (catches_)
            called.hooks->faults.catcher = outer_catcher_;
        if (called.calls == 1)
            called.slots.tidy(called);
        --called.calls;
        called.ending_calls -= is_end_ ? 1 : 0;
        called.release();
    }

    /// If this is the outermost call, the first fault of `machine` goes to `fault`.
    void catch_own(const MachineData& machine, std::exception_ptr& fault) noexcept;
    /// If this is the outermost call, the first fault that is no machine's goes to `fault`.
    void catch_unowned(std::exception_ptr& fault) noexcept;
    /// The first fault of any machine goes to `fault`, even one from before this call.
    void catch_all(std::exception_ptr& fault) noexcept;

    /// This call only ends something. `EndScope` bounds those, so `nesting` leaves it out.
    void count_as_end() noexcept {
        is_end_ = true;
        ++scheduler().ending_calls;
    }

    /// How many calls other than a tick or an end are on the stack.
    static std::size_t nesting(const SchedulerData& scheduler) noexcept {
        return scheduler.calls - scheduler.ending_calls - (scheduler.step == Step::none ? 0 : 1);
    }

private:
    void catch_of(std::uint64_t machine, std::exception_ptr& fault) noexcept;
    void end_carefully() noexcept;
    void run_deferred() noexcept;
    void tear_down() noexcept;

    ArenaScope scope_;
    bool is_end_ = false;
    /// This scope has replaced the scheduler's catcher, and keeps the old one in `outer_catcher_`.
    bool catches_ = false;
    Catcher outer_catcher_;
};

} // namespace costate::detail
