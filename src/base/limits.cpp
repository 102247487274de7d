#include "base/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

// In the order of `Runaway`.
constexpr auto runaway_texts = std::to_array<std::string_view>(
    {"it took more than {steps} steps without waiting: {cycle}. Put a real wait in the cycle, such "
     "as co_await next_frame(), or raise Limits::instant_steps",
     "it awaited more than {tasks} tasks in a row that returned without waiting. Put a real wait "
     "in the loop, such as co_await next_frame(), or raise Limits::events",
     "deferred functions keep deferring more, so the call would never return. To repeat something, "
     "use a state that waits, or raise Limits::instant_steps from {steps}",
     "machines keep spawning others that wake in the same instant, so the tick would never end. "
     "Put a wait that takes time before the spawn, or raise Limits::instant_steps from {steps}",
     "exit actions keep starting states and ending them, so the call would never return. Break the "
     "cycle, or raise Limits::instant_steps from {steps}",
     "coroutines are nested more than {depth} deep. To go on to a state, use co_yield or exit_to "
     "in place of co_await, or raise Limits::depth",
     "states are pushed more than {depth} deep. Let pushed states finish, use go, co_yield or "
     "exit_to to replace one, or raise Limits::depth",
     "spawn, go, push and resume calls are nested more than {calls} deep. Wait before making the "
     "next one, or use co_yield or exit_to",
     "states sent more than {events} events in one instant. Put a wait that takes time between "
     "receiving and sending, or raise Limits::events",
     "more than {events} of its timers end in one tick. Wait longer, tick in shorter steps with "
     "FixedStep, or raise Limits::events",
     "it has kept more than {events} events while it was held, or memory ran out. Use pause() for "
     "a machine that is to miss them, or raise Limits::events",
     "machines keep freeing each other from holds in one instant, so the call would never return. "
     "Put a wait that takes time in the cycle, or raise Limits::instant_steps from {steps}",
     "fast_forward has passed an hour of frames, and may never end. Give it a limit of at most an "
     "hour"});

} // namespace

void raise_runaway(const Site& site, Runaway runaway, const Limits& limits,
                   std::span<const Site> last_steps) {
    std::string cycle;
    for (const Site& step : cycle_of(last_steps))
        cycle += (cycle.empty() ? "" : " -> ") + describe(step);
    raise(site,
          fmt::format(fmt::runtime(runaway_texts[static_cast<std::size_t>(runaway)]),
                      fmt::arg("steps", limits.instant_steps), fmt::arg("depth", limits.depth),
                      fmt::arg("events", limits.events), fmt::arg("tasks", most_in_a_row(limits)),
                      fmt::arg("calls", deepest_calls), fmt::arg("cycle", cycle)));
}

} // namespace costate::detail
