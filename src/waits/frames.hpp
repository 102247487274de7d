#pragma once

// The polls of `next_frame` and `next_update`. A sweep knows them, since a loop that awaits one of
// these again keeps its cell.

#include "schedule/polls.hpp"

#include <costate/waits.hpp>

namespace costate::detail {

struct TickCountPoll {
    static constexpr Lane lane = check_lane;
    static constexpr WaitKind kind = WaitKind::next_frame;
    using Closure = std::uint64_t;

    static bool ends(std::uint64_t end, std::size_t, const Sweep& sweep) noexcept {
        return end <= sweep.due_tick;
    }
    static WaitKind kind_of(const Wait& wait) noexcept { return wait.wait_kind; }
    /// Readies a new wait of that `kind`, and gives its closure.
    static Closure renew(const SchedulerData& scheduler, Wait& wait) noexcept {
        return static_cast<TickCountWait&>(wait).end = scheduler.ticks + 1;
    }
};

struct NextUpdatePoll {
    static constexpr Lane lane = update_lane;
    static constexpr WaitKind kind = WaitKind::next_update;
    using Closure = NextUpdate*;

    static bool ends(NextUpdate* wait, std::size_t index, const Sweep& sweep) noexcept {
        wait->dt = sweep.arguments[index];
        return true;
    }
    static WaitKind kind_of(const Wait&) noexcept { return kind; }
    static Closure renew(const SchedulerData&, Wait& wait) noexcept {
        return static_cast<NextUpdate*>(&wait);
    }
};

template <class P>
inline constexpr Poll::Function poll_of =
    &call_polls<&call_with_closure<typename P::Closure, P::ends>>;

} // namespace costate::detail
