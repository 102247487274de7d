// The waits for time: a duration, `over`, which is one with a poll in the tween step, `never` and
// `stopwatch`.

#include "schedule/timers.hpp"
#include "base/seconds.hpp"
#include "machine/tree.hpp"
#include "schedule/polls.hpp"
#include "waits/stopwatch.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/callback.hpp>
#include <costate/detail/promise.hpp>
#include <costate/stopwatch.hpp>

#include <algorithm>

namespace costate::detail {
namespace {

void check_length(Timer& timer) {
    if (timer.length == RawDuration::not_a_number) [[unlikely]] {
        raise(site_of(timer), "it waits for a duration that is not a number (NaN). Check the "
                              "arithmetic that gives it");
    }
}

bool begin_timer(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& timer = static_cast<Timer&>(wait);
    check_length(timer);
    if (timer.end == Duration::zero())
        return true;
    timer.end = later(origin(scheduler, machine), timer.end);
    enrol_timer(scheduler, machine, timer);
    return false;
}

void freeze_timer(const SchedulerData& scheduler, const MachineData& machine, Wait& wait) noexcept {
    Duration& end = static_cast<Timer&>(wait).end;
    if (end != endless)
        end = std::max(end - origin(scheduler, machine), Duration::zero());
}

WaitDescription describe_timer(const MachineData& machine, const Wait& wait) {
    const auto& timer = static_cast<const Timer&>(wait);
    if (timer.end == endless)
        return {"forever", {}, {}};
    Duration left = wait.progress == Progress::ready ? Duration::zero() : timer.end;
    if (wait.progress == Progress::waiting)
        left -= reading(scheduler_of(&machine), machine);
    return {exact_seconds(timer.length), std::max(std::min(left, timer.length), Duration::zero()),
            timer.length};
}

void timer_fields(Timer& timer, Fields& fields) {
    if (!fields.has("length", timer.length != RawDuration::not_a_number))
        return;
    fields.span("length", timer.length);
    // It is more than the length for a timer that began in the slack past the end of the tick.
    Duration left = timer.end == endless ? endless : std::max(timer.end - fields.now, Duration{});
    fields.span("left", fields.reads() ? timer.end : left);
}

/// A very slow clock may have rounded what was left down to nothing.
template <auto Begin>
void rejoin_timer(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    static_cast<Timer&>(wait).end = std::max(static_cast<Timer&>(wait).end, Duration{1});
    Begin(scheduler, machine, wait);
}

bool settle_timer(Wait& wait) noexcept {
    return static_cast<Timer&>(wait).length > Duration::zero();
}

/// Makes the call with progress 1, unless the tween had it when its machine was woken for another
/// wait.
void make_last_call(Tween& tween, Poll poll) {
    if (std::exchange(tween.reported, tween.length) != tween.length)
        call_alone(poll, 1);
}

bool begin_tween(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& tween = static_cast<Tween&>(wait);
    check_length(tween);
    if (tween.end == Duration::zero()) {
        make_last_call(tween, tween.poll);
        return true;
    }
    if (tween.reported < Duration::zero()) {
        tween.reported = Duration::zero();
        call_alone(tween.poll, 0);
    }

    begin_timer(scheduler, machine, tween);
    enrol_poll(scheduler, machine, tween_lane, tween) = tween.poll;
    return false;
}

void freeze_tween(const SchedulerData& scheduler, const MachineData& machine, Wait& wait) noexcept {
    static_cast<Tween&>(wait).poll = enrolled_poll(machine, wait);
    freeze_timer(scheduler, machine, wait);
}

void expire_tween(const MachineData& machine, Wait& wait) {
    make_last_call(static_cast<Tween&>(wait), enrolled_poll(machine, wait));
}

void tween_fields(Tween& tween, Fields& fields) {
    timer_fields(tween, fields);
    if (fields.has("length", true) && fields.has("reported", tween.reported >= Duration::zero())) {
        fields.span("reported", tween.reported);
        tween.reported = std::min(tween.reported, tween.length);
    }
}

bool settle_tween(Wait& wait) noexcept {
    return settle_timer(wait) && static_cast<Tween&>(wait).reported >= Duration::zero();
}

constexpr WaitType over_type{.name = "over",
                             .size = unpadded_size<Tween>(),
                             .begin = begin_tween,
                             .rejoin = rejoin_timer<begin_tween>,
                             .freeze = freeze_tween,
                             .expire = expire_tween,
                             .describe = describe_timer,
                             .poll = poll_in<Tween>,
                             .fields = fields_of<Tween, tween_fields>,
                             .settle = settle_tween,
                             .is_timer = true};

bool begin_stopwatch(SchedulerData&, MachineData& machine, Wait& wait) {
    static_cast<StartStopwatch&>(wait).started = start_stopwatch(machine);
    return true;
}

} // namespace

const WaitType wait_types::after{.name = "after",
                                 .size = unpadded_size<Timer>(),
                                 .begin = begin_timer,
                                 .rejoin = rejoin_timer<begin_timer>,
                                 .freeze = freeze_timer,
                                 .describe = describe_timer,
                                 .fields = fields_of<Timer, timer_fields>,
                                 .settle = settle_timer,
                                 .is_timer = true};

const WaitType wait_types::over = over_type;
const WaitType wait_types::labelled_over = with_label<Tween>(over_type);

const WaitType wait_types::never{
    .name = "never", .begin = [](SchedulerData&, MachineData&, Wait&) { return false; }};

const WaitType wait_types::stopwatch{.name = "stopwatch",
                                     .size = sizeof(StartStopwatch),
                                     .begin = begin_stopwatch,
                                     .settle = [](Wait&) noexcept { return false; },
                                     .clear = [](Wait&) noexcept {},
                                     .result =
                                         &result_in<StartStopwatch, &StartStopwatch::started>};

} // namespace costate::detail
