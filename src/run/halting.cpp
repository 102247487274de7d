// How a machine is stopped for a fault, or as a runaway.

#include "base/ends.hpp"
#include "base/limits.hpp"
#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"

#include <algorithm>

namespace costate::detail {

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
    if (machine().pending_fault == PendingFault::none)
        stop_and_report();
    else
        stop_as_runaway();
}

void Runner::stop_and_report() noexcept {
    const Failure failure = *std::exchange(activation_.failure, std::nullopt);
    stop("fault");
    machine().pending_fault = PendingFault::none;
    const Site& site = failure.site;
    const HookScope scope{scheduler_};
    report_fault(scheduler_, machine(),
                 {failure.error, name_of(machine()), site.state, site.file, site.line});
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
        if (machine().pending_fault == PendingFault::sent_too_much)
            raise_runaway(site, Runaway::events, scheduler_.limits);
        if (machine().pending_fault == PendingFault::kept_too_much)
            raise_runaway(site, Runaway::keeping, scheduler_.limits);
        if (machine().pending_fault == PendingFault::freed_too_often)
            raise_runaway(site, Runaway::freeing, scheduler_.limits);
        if (machine().pending_fault == PendingFault::loan_ended) {
            raise(site, "spawn, go or push gave it a reference or pointer to a local that has "
                        "gone, so that reference would dangle. Pass it by value, or keep it in an "
                        "object that outlives the machine");
        }
        raise(site, "its Machine was moved out of an object that its state refers to, as happens "
                    "when a std::vector grows, so that reference would dangle. Keep such objects "
                    "in a Roster, where they never move");
    });
}

Runner::Next Runner::halt(Node& where, Runaway runaway) noexcept {
    return halt(&where, [&] { raise_runaway(site_of(where), runaway, scheduler_.limits); });
}

/// Why the call that is under way may not start or thaw a state, if it may not.
std::optional<Runaway> Runner::find_runaway_call() noexcept {
    const std::size_t nesting = CallScope::nesting(scheduler_);
    Overflow& overflow = scheduler_.overflow;
    bool is_too_deep = nesting > deepest_calls;
    if (is_too_deep && overflow.depth == 0)
        overflow = {nesting};
    if (!is_too_deep && overflow.depth != 0 && nesting > overflow.depth + 1) {
        is_too_deep = overflow.starts_left == 0;
        overflow.starts_left -= is_too_deep ? 0 : 1;
    }

    const SpawnChain& chain = scheduler_.spawns;
    if (scheduler_.step != Step::none && machine().id > chain.before_newest &&
        is_endless_chain(chain.generations,
                         static_cast<std::size_t>(scheduler_.last_id - chain.before_moment),
                         scheduler_.limits))
        return Runaway::spawning;
    if (EndScope::count_start() > scheduler_.limits.instant_steps)
        return Runaway::ending;
    return is_too_deep ? std::optional{Runaway::calls} : std::nullopt;
}

/// Counts a task that has ended without waiting. Returns false if that has stopped the machine.
bool Runner::count_instant_task(Frame& frame) noexcept {
    if (++instant_tasks_ <= most_in_a_row(scheduler_.limits))
        return true;
    instant_tasks_ = 0;
    halt(frame, Runaway::tasks);
    return false;
}

bool Runner::step_near_limit(Frame& frame) noexcept {
    const std::span<Site> last_steps = scheduler_.hooks->last_steps;
    std::shift_left(last_steps.begin(), last_steps.end(), 1);
    last_steps.back() = site_of(frame);
    if (steps_ <= scheduler_.limits.instant_steps)
        return true;

    const std::span<const Site> taken = last_steps.last(std::min(steps_, steps_shown));
    steps_ = 0;
    halt(&frame, [&] { raise_runaway(taken.back(), Runaway::steps, scheduler_.limits, taken); });
    return false;
}

/// Counts the machine's timers that end in this tick, and stops it once they reach the limit.
void Runner::count_timers(std::size_t ended) noexcept {
    const std::size_t limit = scheduler_.limits.events;
    const auto count = [&] {
        if (machine().need_extras().timers_ended.add(scheduler_.ticks, ended) >= limit)
            raise_runaway(site_of(machine()), Runaway::timers, scheduler_.limits);
    };
    const auto store = [&] { store_current_exception(innermost_state(machine())); };
    if (machine().root && !attempt(count, store))
        stop_as_runaway();
}

} // namespace costate::detail
