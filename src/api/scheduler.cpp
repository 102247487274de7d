#include <costate/scheduler.hpp>

#include "run/requests.hpp"
#include "run/runner.hpp"
#include "run/tick.hpp"
#include "schedule/heap_check.hpp"
#include "schedule/scheduler_data.hpp"

#include <cmath>
#include <cstring>
#include <memory>

namespace costate {

using namespace detail;

namespace {

struct TickLength {
    Duration whole;
    double carry;
};

TickLength measure(const Core& core, Span dt) {
    if (std::isnan(dt.rest))
        refuse(
            "tick was given a dt that is not a number (NaN). Check the arithmetic that gives it");
    if (dt.whole < 0 || dt.rest < 0)
        refuse("tick was given a negative dt, but time only goes forward. Pass zero or more");

    // The nudge keeps sixty sixtieths, each a hair short as a double, from reading below a second.
    constexpr double nudge = 1e-3;
    const double rest = dt.rest + core.carry;
    const double rest_whole = std::floor(rest + nudge);
    const Duration whole =
        rest_whole < Span::limit
            ? later(Duration{dt.whole},
                    Duration{static_cast<std::int64_t>(std::max(rest_whole, 0.0))})
            : forever;
    if (later(later(core.tick_end, whole), slack) == forever) {
        refuse(
            "tick was given a dt that would overflow the clock, which holds 292 years. Check its "
            "unit");
    }
    return {whole, rest - std::max(rest_whole, 0.0)};
}

void give_name(Core& core, Record& record, std::string_view name) {
    auto* copy = static_cast<char*>(core.allocate(name.size() + 1));
    copy[name.copy(copy, name.size())] = '\0';
    record.name = copy;
    record.owns_name = true;
}

} // namespace

void detail::check_may_tick(const Core& core) {
    if (core.step != Step::none || core.running) {
        refuse("tick was called from inside a state, callback or observer of the same scheduler. "
               "Call it from the game loop, and use co_await to let time pass in a state");
    }
}

Watch& Watch::operator=(Watch&& other) noexcept {
    Watch old{std::move(other)};
    std::swap(subscription_, old.subscription_);
    return *this;
}

Watch::~Watch() {
    if (subscription_)
        Hooks::detach(*subscription_);
}

Scheduler::Scheduler() : Scheduler(Limits{}) {}

Scheduler::Scheduler(Limits limits) {
    auto hooks = std::make_unique<Hooks>();
    core_ = &Arena::open<Core>();
    core_->hooks = hooks.release();
    core_->limits = limits;
    core_->scrubs = heap_check() != nullptr;
}

Scheduler::~Scheduler() {
    Core& core = *core_;
    const Entry entry{core};
    core.closed = true;
    for (std::size_t slot = core.slots.size(); slot-- > 0;) {
        if (Record* record = core.slots[slot]) {
            record->destroyed = true;
            attend(core, *record);
        }
    }
}

Machine Scheduler::start(std::string_view name, Maker maker) {
    // From here on `this` may be gone: a state can destroy its scheduler.
    Core& core = *core_;
    std::exception_ptr fault;
    Machine machine;
    {
        Entry entry{core};
        Owned<Frame> frame = make_frame(maker, "spawn");
        Record& record = make_in<Record>(core);
        machine = Access::make<Machine>(share(&record));
        record.name = frame->function;
        if (!name.empty())
            give_name(core, record, name);
        // An exit action that spawns while the scheduler is being destroyed gets a stopped machine.
        record.destroyed = core.closed;
        if (core.closed)
            return machine;

        core.slots.make_room(core);
        queue_command(core, record, Label::spawn, std::move(frame));
        core.slots.add(*share(&record));
        record.id = ++core.last_id;
        entry.catch_own(record, fault);
        attend(core, record);
    }
    if (fault)
        std::rethrow_exception(fault);
    return machine;
}

void Scheduler::advance(Span dt) {
    Core& core = *core_;
    check_may_tick(core);
    const TickLength length = measure(core, dt);
    const Duration end = core.tick_end + length.whole;
    // This alone can run out of memory with no machine to blame, so it comes before any change.
    core.alarms.turn_to(core, end + slack);

    std::exception_ptr fault;
    {
        Entry entry{core};
        entry.catch_all(fault);
        core.carry = length.carry;
        core.dt_seconds = dt.nanoseconds() / 1e9;
        run_tick(core, end);
    }
    if (fault)
        std::rethrow_exception(fault);
}

Duration Scheduler::now() const noexcept {
    return core_->now();
}

std::size_t Scheduler::peak_memory() const noexcept {
    return core_->used();
}

Watch Scheduler::attach(Observer* owned) {
    return Watch{&core_->hooks->attach(std::unique_ptr<Observer>{owned})};
}

void Scheduler::handle_with(ErrorHandler* owned) {
    core_->hooks->on_error.reset(owned);
}

void Scheduler::queue(Deferred* (*make)(void* context), void* context) {
    Core& core = *core_;
    std::exception_ptr fault;
    {
        Entry entry{core};
        if (core.entries == 1)
            core.hooks->catcher = {&fault, ~std::uint64_t{0}};
        Deferred& action = *make(context);
        action.handlers = core.hooks->handlers;
        core.deferred.push(action);
    }
    if (fault)
        std::rethrow_exception(fault);
}

} // namespace costate
