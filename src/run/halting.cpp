// How a machine is stopped for a fault, or as a runaway.

#include "base/ends.hpp"
#include "base/limits.hpp"
#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"

#include <algorithm>
#include <array>

namespace costate::detail {
namespace {

/// The last steps before a machine reaches its limit of instant steps.
constinit thread_local std::array<Site, steps_shown> last_steps;

} // namespace

/// A resumable child that is stopped in the middle of a step could not go on, so it is to end.
void Runner::abandon_around(Node* node) noexcept {
    for (; node; node = node->parent) {
        if (node->kind == NodeKind::resumable && static_cast<ResumableCall*>(node)->frame)
            static_cast<ResumableCall*>(node)->child->abandoned = true;
    }
}

void Runner::store_current_exception(Node* where) noexcept {
    activation_.store_exception(where, std::current_exception());
}

void Runner::stop_with_fault() noexcept {
    if (machine().requested.fault == PendingFault::none)
        stop_and_report();
    else
        stop_as_runaway();
}

void Runner::stop_and_report() noexcept {
    const Failure failure = *std::exchange(activation_.failure, std::nullopt);
    stop("fault");
    machine().requested.fault = PendingFault::none;
    const Site& site = failure.site;
    const HookScope scope{scheduler_};
    scheduler_.hooks->faults.report(
        {failure.error, name_of(machine()), site.state, site.file, site.line}, machine().id);
}

/// Stops the machine with a fault, and also drops the `go`s and `push`es that are queued for it.
void Runner::stop_as_runaway() noexcept {
    drop_commands();
    stop_and_report();
    // An error handler that restarts a runaway gets one try.
    if (++halts_ > 1)
        drop_commands();
}

void Runner::raise_pending_fault() noexcept {
    const Site site = site_of(machine());
    halt(innermost_state(machine()), [&] {
        if (machine().requested.fault == PendingFault::sent_too_much)
            raise_too_many_events(site, scheduler_.limits.events);
        raise(site, "its Machine was moved out of an object that its state refers to, as happens "
                    "when a std::vector grows, so that reference would dangle. Keep such objects "
                    "in a stable container (std::deque, std::list) or behind std::unique_ptr");
    });
}

bool Runner::is_in_endless_spawning() const noexcept {
    const SpawnChain& chain = scheduler_.spawns;
    return scheduler_.step != Step::none && machine().id > chain.before_newest &&
           is_endless_chain(chain.generations,
                            static_cast<std::size_t>(scheduler_.last_id - chain.before_moment),
                            scheduler_.limits);
}

/// Whether the call that is under way may start or thaw a state.
bool Runner::is_within_call_limits() noexcept {
    const std::size_t nesting = CallScope::nesting(scheduler_);
    Overflow& overflow = scheduler_.overflow;
    if (nesting > deepest_calls) {
        if (overflow.depth == 0)
            overflow = {nesting};
        return false;
    }
    if (overflow.depth != 0 && nesting > overflow.depth + 1) {
        if (overflow.starts_left == 0)
            return false;
        --overflow.starts_left;
    }
    return !is_in_endless_spawning() && EndScope::count_start() <= scheduler_.limits.instant_steps;
}

void Runner::raise_call_limit(Frame& root) const {
    if (is_in_endless_spawning())
        raise_endless_spawning(site_of(root), scheduler_.limits.instant_steps);
    if (EndScope::count_start() > scheduler_.limits.instant_steps)
        raise_endless_ending(site_of(root), scheduler_.limits.instant_steps);
    raise_calls_too_deep(site_of(root));
}

/// Counts a task that has ended without waiting. Returns false if that has stopped the machine.
bool Runner::count_instant_task(Frame& frame) noexcept {
    const std::size_t limit = std::max(scheduler_.limits.events, scheduler_.limits.instant_steps);
    if (++instant_tasks_ <= limit)
        return true;
    instant_tasks_ = 0;
    halt(&frame, [&] { raise_too_many_tasks(site_of(frame), limit); });
    return false;
}

bool Runner::step_near_limit(Frame& frame) noexcept {
    const std::size_t limit = scheduler_.limits.instant_steps;
    std::shift_left(last_steps.begin(), last_steps.end(), 1);
    last_steps.back() = site_of(frame);
    if (steps_ <= limit)
        return true;

    const std::span<const Site> taken = std::span{last_steps}.last(std::min(steps_, steps_shown));
    steps_ = 0;
    halt(&frame, [&] { raise_too_many_steps(taken, limit); });
    return false;
}

/// Counts the machine's timers that end in this tick, and stops it once they reach the limit.
void Runner::count_timers(std::size_t ended) noexcept {
    const std::size_t limit = scheduler_.limits.events;
    const auto count = [&] {
        if (machine().need_extras().timers_ended.add(scheduler_.ticks, ended) >= limit)
            raise_too_many_timers(site_of(machine()), limit);
    };
    const auto store = [&] { store_current_exception(innermost_state(machine())); };
    if (machine().root && !attempt(count, store))
        stop_as_runaway();
}

} // namespace costate::detail
