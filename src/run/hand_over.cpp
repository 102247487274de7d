#include "run/hand_over.hpp"

#include "run/resume.hpp"

namespace costate::detail {

void Runner::serve(Stock& stock) noexcept {
    take(*stock.line.first()->machine);
    catch_up_for_event();
    check_conditions();

    // Turns that use up no sent value could go round without end, so they count as events.
    bool counts = true;
    if (Claim* claim = stock.line.first(); stock.owed() > 0 && claim->machine == &machine()) {
        counts = claim->wait_kind != WaitKind::mailbox;
        stock.give(*claim);
        act_on(*claim, Outcome::ended);
    }
    const auto count = [&] { admit_event(scheduler_, machine()); };
    const auto store = [&] { store_current_exception(innermost_state(machine())); };
    if (counts && machine().root && !attempt(count, store))
        stop_as_runaway();
    release();
}

bool ServedStock::arrive(const Event&) noexcept {
    hand_over.queued = false;
    Runner runner{scheduler_of(this)};
    // What these turns add to the stock comes after the events that are queued by then.
    for (std::size_t turns = owed(); turns > 0 && owed() > 0; --turns)
        runner.serve(*this);
    request_hand_over();
    return false;
}

} // namespace costate::detail
