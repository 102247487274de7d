#include "run/tick.hpp"

#include "run/resume.hpp"

namespace costate::detail {

COSTATE_INLINE void Runner::end_timer(const Alarm& due) noexcept {
    take(*due.machine);
    catch_up_tweens(due.timer->end);
    check_conditions();
    const Alarm* alarm = scheduler_.alarms.first_until(scheduler_.instant);
    if (!alarm || alarm->machine != &machine())
        return release();

    Timer& timer = *alarm->timer;
    scheduler_.woken = &machine();
    scheduler_.woken_at = timer.end;
    if (timer.enrolled == with_alarms && timer.wait_kind == WaitKind::after &&
        is_frame(*timer.parent) && !machine().requested.unseen && !is_observed(scheduler_))
        [[likely]] {
        MachineData& woken = machine();
        const Duration length = timer.length;
        scheduler_.alarms.remove(timer.alarm);
        timer.enrolled = 0;
        scheduler_.sweep.disturbed = false;
        Next next;
        if (resume_plainly(static_cast<Frame&>(*timer.parent), WaitKind::after, next,
                           [](Wait&) { return false; })) {
            take(woken);
        } else {
            // The frame may have attached an observer.
            cause_.waited = steps_ == 0 && next.move == Move::proceed ? length : cause_.waited;
            run(next);
        }
    } else {
        expire(timer);
    }
    release();
    scheduler_.woken = nullptr;
}

namespace {

void begin_moment(SchedulerData& scheduler, Duration instant) noexcept {
    scheduler.instant = instant;
    ++scheduler.moment;
    scheduler.spawns = {scheduler.last_id, scheduler.last_id};
    scheduler.events_sent = 0;
    scheduler.most_events_sent = 0;
}

/// The first two steps. The waits for frames that end in `due_tick` or earlier are due.
void check_and_deliver(SchedulerData& scheduler, Runner& runner, std::uint64_t due_tick) noexcept {
    scheduler.step = Step::checks;
    scheduler.sweep.due_tick = due_tick;
    sweep_lane(scheduler, runner, check_lane);
    scheduler.sweep.due_tick = 0;

    scheduler.step = Step::events;
    if (deliver_events(scheduler, runner)) {
        sweep_lane(scheduler, runner, check_lane);
        deliver_events(scheduler, runner);
    }
}

void end_timers(SchedulerData& scheduler, Runner& runner) noexcept {
    Alarms& alarms = scheduler.alarms;
    while (const Alarm* first = alarms.first_until(scheduler.tick_end + slack)) {
        if (first->time > scheduler.instant)
            begin_moment(scheduler, first->time);
        while (const Alarm* due = alarms.first_until(scheduler.instant))
            runner.end_timer(*due);
        deliver_events(scheduler, runner);
    }
    if (scheduler.instant != scheduler.tick_end)
        begin_moment(scheduler, scheduler.tick_end);
}

} // namespace

void run_posts(SchedulerData& scheduler) noexcept {
    // While there is a runner, a tick is refused.
    const Runner runner{scheduler};
    scheduler.hooks->posts.run(scheduler.hooks->faults);
}

COSTATE_HOLDS_RUNNER void run_tick(SchedulerData& scheduler, Duration end) noexcept {
    ++scheduler.ticks;
    begin_moment(scheduler, scheduler.tick_end);
    scheduler.tick_end = end;
    Runner runner{scheduler};

    check_and_deliver(scheduler, runner, scheduler.ticks);

    scheduler.step = Step::update;
    sweep_lane(scheduler, runner, update_lane);
    deliver_events(scheduler, runner);

    scheduler.step = Step::timers;
    end_timers(scheduler, runner);

    scheduler.step = Step::tweens;
    sweep_lane(scheduler, runner, tween_lane);
    deliver_events(scheduler, runner);

    scheduler.step = Step::none;
}

COSTATE_HOLDS_RUNNER void run_flush(SchedulerData& scheduler) noexcept {
    begin_moment(scheduler, scheduler.tick_end);
    Runner runner{scheduler};
    scheduler.is_flushing = true;
    check_and_deliver(scheduler, runner, 0);
    scheduler.is_flushing = false;
    scheduler.step = Step::none;
}

} // namespace costate::detail
