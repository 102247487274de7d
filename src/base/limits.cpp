#include "base/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace costate::detail {
namespace {

/// The shortest cycle that the latest steps repeat, or just the last few steps if there is none.
std::span<const Site> cycle_of(std::span<const Site> steps) {
    const auto same = [](const Site& a, const Site& b) {
        return a.state == b.state && a.line == b.line;
    };
    const std::span<const Site> recent = steps.last((steps.size() + 1) / 2);
    for (std::size_t period = 1; period + recent.size() <= steps.size(); ++period) {
        if (std::ranges::equal(recent, steps.last(recent.size() + period).first(recent.size()),
                               same))
            return steps.last(period + 1);
    }
    return steps.last(std::min<std::size_t>(steps.size(), 8));
}

} // namespace

void raise_too_many_steps(std::span<const Site> last_steps, std::size_t limit) {
    std::string cycle;
    for (const Site& step : cycle_of(last_steps))
        cycle += (cycle.empty() ? "" : " -> ") + describe(step);
    raise(last_steps.back(),
          fmt::format("it took more than {} steps without waiting: {}. Put a real wait in the "
                      "cycle, such as co_await next_frame(), or raise Limits::instant_steps",
                      limit, cycle));
}

void raise_endless_deferring(std::size_t limit) {
    raise({},
          fmt::format("deferred functions keep deferring more, so the call would never return. To "
                      "repeat something, use a state that waits, or raise Limits::instant_steps "
                      "from {}",
                      limit));
}

void raise_endless_spawning(const Site& site, std::size_t limit) {
    raise(site,
          fmt::format("machines keep spawning others that wake in the same instant, so the tick "
                      "would never end. Put a wait that takes time before the spawn, or raise "
                      "Limits::instant_steps from {}",
                      limit));
}

void raise_endless_ending(const Site& site, std::size_t limit) {
    raise(site, fmt::format("exit actions keep starting states and ending them, so the call would "
                            "never return. Break the cycle, or raise Limits::instant_steps from {}",
                            limit));
}

void raise_too_many_tasks(const Site& site, std::size_t limit) {
    raise(site,
          fmt::format("it awaited more than {} tasks in a row that returned without waiting. Put "
                      "a real wait in the loop, such as co_await next_frame(), or raise "
                      "Limits::events",
                      limit));
}

void raise_nested_too_deep(const Site& site, std::size_t limit) {
    raise(site, fmt::format("coroutines are nested more than {} deep. To go on to a state, use "
                            "co_yield or exit_to in place of co_await, or raise Limits::depth",
                            limit));
}

void raise_pushed_too_deep(const Site& site, std::size_t limit) {
    raise(site,
          fmt::format("states are pushed more than {} deep. Let pushed states finish, use go, "
                      "co_yield or exit_to to replace one, or raise Limits::depth",
                      limit));
}

void raise_calls_too_deep(const Site& site) {
    raise(site, fmt::format("spawn, go, push and resume calls are nested more than {} deep. Wait "
                            "before making the next one, or use co_yield or exit_to",
                            deepest_calls));
}

void raise_too_many_events(const Site& site, std::size_t limit) {
    raise(site, fmt::format("states sent more than {} events in one instant. Put a wait that takes "
                            "time between receiving and sending, or raise Limits::events",
                            limit));
}

void raise_too_many_timers(const Site& site, std::size_t limit) {
    raise(site, fmt::format("more than {} of its timers end in one tick. Wait longer, tick in "
                            "shorter steps with FixedStep, or raise Limits::events",
                            limit));
}

} // namespace costate::detail
