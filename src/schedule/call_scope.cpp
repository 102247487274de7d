#include "schedule/call_scope.hpp"

#include "base/ends.hpp"
#include "schedule/events.hpp"
#include "schedule/recorder.hpp"

#include <memory>

namespace costate::detail {

CallScope::CallScope(SchedulerData& scheduler) noexcept
    : scheduler_(scheduler), scope_(&scheduler) {
    if (scheduler_.library != &this_library) [[unlikely]]
        abort_for_two_libraries();
    scheduler_.retain();
    ++scheduler_.calls;
    scheduler_.disturb_sweep();
}

CallScope::~CallScope() {
    const bool is_outermost = scheduler_.calls == 1;
    if (is_outermost && scheduler_.deferred.first)
        run_deferred();
    if (catches_)
        scheduler_.hooks->faults.catcher = outer_catcher_;
    if (is_outermost && scheduler_.closed)
        tear_down();
    else if (is_outermost)
        scheduler_.slots.tidy(scheduler_);
    --scheduler_.calls;
    scheduler_.ending_calls -= is_end_ ? 1 : 0;
    if (scheduler_.overflow.depth > nesting(scheduler_)) [[unlikely]]
        scheduler_.overflow = {nesting(scheduler_) > 1 ? nesting(scheduler_) : 0};
    scheduler_.release();
}

void CallScope::catch_own(const MachineData& machine, std::exception_ptr& fault) noexcept {
    if (scheduler_.calls == 1 && scheduler_.hooks)
        catch_of(machine.id, fault);
}

void CallScope::catch_unowned(std::exception_ptr& fault) noexcept {
    constexpr std::uint64_t no_such_id = ~std::uint64_t{0};
    if (scheduler_.calls == 1)
        catch_of(no_such_id, fault);
}

void CallScope::catch_all(std::exception_ptr& fault) noexcept {
    fault = std::exchange(scheduler_.hooks->faults.pending, nullptr);
    catch_of(0, fault);
}

void CallScope::catch_of(std::uint64_t machine, std::exception_ptr& fault) noexcept {
    outer_catcher_ = std::exchange(scheduler_.hooks->faults.catcher, {&fault, machine});
    catches_ = true;
}

void CallScope::run_deferred() noexcept {
    Faults& faults = scheduler_.hooks->faults;
    std::size_t count = 0;
    bool has_reported = false;
    while (const std::unique_ptr<Deferred> action{scheduler_.deferred.pop()}) {
        faults.handlers = action->handlers;
        scheduler_.deferred_generation = action->generation;
        const auto call = [&] {
            if (!is_endless_chain(action->generation, ++count, scheduler_.limits))
                (*action)();
            else if (!std::exchange(has_reported, true))
                raise_runaway({}, Runaway::deferring, scheduler_.limits);
        };
        attempt(call, [&] { faults.report({std::current_exception(), {}, {}, {}, 0}, 0); });
        faults.handlers = 0;
    }
    scheduler_.deferred_generation = 0;
}

void CallScope::tear_down() noexcept {
    if (!scheduler_.hooks)
        return;
    // An event or the error handler may own another scheduler, and so on.
    const EndScope nested_ends;
    while (Event* event = scheduler_.events.pop())
        discard(*event);
    scheduler_.slots.reset();
    scheduler_.alarms.reset();
    if (Recorder* recorder = scheduler_.hooks->recorder)
        recorder->note_scheduler_ended();
    delete std::exchange(scheduler_.hooks, nullptr);
    scheduler_.release();
}

} // namespace costate::detail
