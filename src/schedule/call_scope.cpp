#include "schedule/call_scope.hpp"

#include "base/ends.hpp"
#include "schedule/events.hpp"
#include "schedule/recorder.hpp"

#include <memory>

namespace costate::detail {

COSTATE_RARE void CallScope::end_carefully() noexcept {
    const bool is_outermost = scheduler().calls == 1;
    if (is_outermost && scheduler().deferred.first)
        run_deferred();
    if (catches_)
        scheduler().hooks->faults.catcher = outer_catcher_;
    if (is_outermost && scheduler().closed)
        tear_down();
    else if (is_outermost)
        scheduler().slots.tidy(scheduler());
    --scheduler().calls;
    scheduler().ending_calls -= is_end_ ? 1 : 0;
    if (scheduler().overflow.depth > nesting(scheduler())) [[unlikely]]
        scheduler().overflow = {nesting(scheduler()) > 1 ? nesting(scheduler()) : 0};
    scheduler().release();
}

void CallScope::catch_own(const MachineData& machine, std::exception_ptr& fault) noexcept {
    if (scheduler().calls == 1 && scheduler().hooks)
        catch_of(machine.id, fault);
}

void CallScope::catch_unowned(std::exception_ptr& fault) noexcept {
    constexpr std::uint64_t no_such_id = ~std::uint64_t{0};
    if (scheduler().calls == 1)
        catch_of(no_such_id, fault);
}

void CallScope::catch_all(std::exception_ptr& fault) noexcept {
    fault = std::exchange(scheduler().hooks->faults.pending, nullptr);
    catch_of(0, fault);
}

void CallScope::catch_of(std::uint64_t machine, std::exception_ptr& fault) noexcept {
    outer_catcher_ = std::exchange(scheduler().hooks->faults.catcher, {&fault, machine});
    catches_ = true;
}

void CallScope::run_deferred() noexcept {
    Faults& faults = scheduler().hooks->faults;
    std::size_t count = 0;
    bool has_reported = false;
    while (const std::unique_ptr<Deferred> action{scheduler().deferred.pop()}) {
        faults.handlers = action->handlers;
        scheduler().deferred_generation = action->generation;
        const auto call = [&] {
            if (!is_endless_chain(action->generation, ++count, scheduler().limits))
                (*action)();
            else if (!std::exchange(has_reported, true))
                raise_runaway({}, Runaway::deferring, scheduler().limits);
        };
        attempt(call, [&] { faults.report_unowned(); });
        faults.handlers = 0;
    }
    scheduler().deferred_generation = 0;
}

void CallScope::tear_down() noexcept {
    if (!scheduler().hooks)
        return;
    // An event or the error handler may own another scheduler, and so on.
    const EndScope nested_ends;
    while (Event* event = scheduler().events.pop())
        discard(*event);
    if (Noted* game = std::exchange(scheduler().noted_game, nullptr))
        game->forget_object();
    scheduler().slots.reset();
    scheduler().alarms.reset();
    if (Recorder* recorder = scheduler().hooks->recorder)
        recorder->note_scheduler_ended();
    delete std::exchange(scheduler().hooks, nullptr);
    scheduler().release();
}

} // namespace costate::detail
