#include <costate/scheduler.hpp>

#include "api/closing.hpp"
#include "api/make_machine.hpp"
#include "api/make_state.hpp"
#include "machine/frame_layout.hpp"
#include "machine/frames.hpp"
#include "memory/strays.hpp"
#include "run/runner.hpp"
#include "run/tick.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/loans.hpp"
#include "schedule/recorder.hpp"

#include <cmath>
#include <memory>

namespace costate {

using namespace detail;

namespace {

struct TickLength {
    Duration whole;
    double carry;
};

TickLength measure(const SchedulerData& scheduler, RawDuration dt) {
    if (std::isnan(dt.rest))
        refuse(
            "tick was given a dt that is not a number (NaN). Check the arithmetic that gives it");
    if (dt.whole < 0 || dt.rest < 0)
        refuse("tick was given a negative dt, but time only goes forward. Pass zero or more");

    // As a double, a sixtieth of a second is slightly short. The nudge makes sixty of them add up
    // to a whole second.
    constexpr double nudge = 1e-3;
    const double rest = dt.rest + scheduler.carry;
    const double rest_whole = std::floor(rest + nudge);
    const Duration whole =
        rest_whole < RawDuration::limit
            ? later(Duration{dt.whole},
                    Duration{static_cast<std::int64_t>(std::max(rest_whole, 0.0))})
            : endless;
    if (later(later(scheduler.tick_end, whole), slack) == endless) {
        refuse(
            "tick was given a dt that would overflow the clock, which holds 292 years. Check its "
            "unit");
    }
    return {whole, rest - std::max(rest_whole, 0.0)};
}

} // namespace

void detail::check_may_tick(const SchedulerData& scheduler, std::string_view call) {
    check_library(scheduler);
    if (scheduler.step != Step::none || scheduler.active) {
        refuse(std::string{call} +
               " was called from inside a state, callback or observer of the same scheduler. "
               "Call it from the game loop, and use co_await to let time pass in a state");
    }
}

Watch& Watch::operator=(Watch&& other) noexcept {
    Subscription* subscription = other.release();
    const Watch old{release()};
    take(subscription);
    return *this;
}

Watch::~Watch() {
    if (Subscription* subscription = release())
        Observers::detach(*subscription);
}

void Watch::take(Subscription* subscription) noexcept {
    subscription_ = subscription;
    if (subscription_)
        note_if_in_arena(this, StrayKind::watch);
}

Subscription* Watch::release() noexcept {
    if (subscription_)
        forget_if_in_arena(this);
    return std::exchange(subscription_, nullptr);
}

Scheduler::Scheduler() : Scheduler(Limits{}) {}

Scheduler::Scheduler(Limits limits) {
    check_compiler_once();
    auto hooks = std::make_unique<Hooks>();
    scheduler_ = &Arena::open<SchedulerData>();
    posts_ = &hooks->posts;
    scheduler_->hooks = hooks.release();
    scheduler_->limits = limits;
    // Stale copies of its address are common, and no copy is an owner.
    heap_map.add_flag(number_of(scheduler_->hooks), HeapBlock::allowed);
    note_if_in_arena(this, StrayKind::scheduler);
}

Scheduler::~Scheduler() {
    forget_if_in_arena(this);
    close_scheduler(*scheduler_);
}

namespace {

// Each of these two has one `return`, so that a history is told where the caller keeps the result.
Machine recalled_machine() noexcept {
    Machine handle;
    recall_machine(handle);
    return handle;
}

COSTATE_HOLDS_RUNNER Machine spawn_machine(Change change, std::string_view name,
                                           StateFactory factory) {
    SchedulerData& scheduler = change.scheduler();
    std::exception_ptr fault;
    MachinePin pin;
    const bool erasures_waited = scheduler.chores.erasures_wait;
    {
        CallScope scope{change};
        Unique<Frame> frame = make_top_frame(factory, "spawn");
        pin = make_machine(change, name);
        MachineData& machine = *pin;
        if (!machine.name)
            machine.name = frame->function;
        if (scheduler.closed && !machine.owns_name)
            give_name(machine, name_of(machine));
        if (!scheduler.closed) {
            undo_on_failure([&] { note_loans(scheduler, machine, *frame); },
                            [&] {
                                machine.requested.destroy = true;
                                request_run(scope, machine);
                            });
            scope.catch_own(machine, fault);
            adopt(scheduler, *frame);
            Runner{scope, machine}.start_first(*frame.release());
        }
    }
    scheduler.chores.erasures_wait = erasures_waited;
    Machine handle = Access::make<Machine>(pin.release());
    if (fault)
        std::rethrow_exception(fault);
    note_made(ValueKind::machine, Access::target(handle), &handle);
    return handle;
}

} // namespace

Machine Scheduler::start(std::string_view name, StateFactory factory) {
    const SkippedScope skipped{Skipped::spawn};
    const auto change = Change::begin(*scheduler_, Effect::starts);
    // From here on `this` may be gone: a state can destroy its scheduler.
    return change ? spawn_machine(*change, name, factory) : recalled_machine();
}

void Scheduler::advance(RawDuration dt) {
    SchedulerData& scheduler = *scheduler_;
    check_may_tick(scheduler);
    const TickLength length = measure(scheduler, dt);
    const Duration end = scheduler.tick_end + length.whole;
    scheduler.collect();

    std::exception_ptr fault;
    {
        CallScope scope{Change::always(scheduler)};
        scope.catch_all(fault);
        do_chores(scheduler, /*is_ticking=*/true);
        if (!posts_->empty()) [[unlikely]]
            run_posts(scheduler);
        scheduler.carry = length.carry;
        scheduler.dt_seconds = dt.nanoseconds() / 1e9;
        run_tick(scheduler, end);
    }
    if (fault)
        std::rethrow_exception(fault);
}

void Scheduler::flush() {
    SchedulerData& scheduler = *scheduler_;
    check_may_tick(scheduler, "flush");
    std::exception_ptr fault;
    {
        CallScope scope{Change::always(scheduler)};
        scope.catch_all(fault);
        do_chores(scheduler, /*is_ticking=*/true);
        run_flush(scheduler);
    }
    if (fault)
        std::rethrow_exception(fault);
}

Duration Scheduler::now() const noexcept {
    return answer(Query::now, {}, [this] { return scheduler_->now(); });
}

std::size_t Scheduler::peak_memory() const noexcept {
    return scheduler_->peak();
}

Watch Scheduler::attach(Observer* owned) {
    // A transition that is under way must look again whether it is observed.
    scheduler_->disturb_sweep();
    return Watch{&scheduler_->hooks->observers.attach(std::unique_ptr<Observer>{owned})};
}

void Scheduler::handle_with(ErrorHandler* owned) {
    scheduler_->hooks->faults.on_error.reset(owned);
}

void Scheduler::add_post(Posted& owned) noexcept {
    if (current_scheduler() == scheduler_ && scheduler_->is_replaying())
        delete &owned;
    else
        posts_->add(owned);
}

void Scheduler::queue(Deferred* (*make)(void* context), void* context) {
    SchedulerData& scheduler = *scheduler_;
    std::exception_ptr fault;
    if (const auto change = Change::begin(scheduler, Effect::starts)) {
        CallScope scope{*change};
        scope.catch_unowned(fault);
        Deferred& action = *make(context);
        action.handlers = scheduler.hooks->faults.handlers;
        action.generation = scheduler.deferred_generation + 1;
        scheduler.deferred.push(action);
    }
    if (fault)
        std::rethrow_exception(fault);
}

} // namespace costate
