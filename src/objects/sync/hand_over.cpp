#include "objects/sync/hand_over.hpp"

#include "run/runner.hpp"

namespace costate::detail {
namespace {

/// Gives a turn to the machine that has waited longest. The stock must owe it something.
void serve(Runner& runner, Stock& stock) noexcept {
    MachineData& machine = *stock.line.first()->machine;
    runner.begin_turn(machine);
    // Turns that use up no sent value could go round without end, so they count as events.
    bool counts = true;
    if (Claim* claim = stock.line.first(); stock.owed() > 0 && claim->machine == &machine) {
        counts = claim->wait_kind != WaitKind::mailbox;
        stock.give(*claim);
        runner.end_leaf(*claim);
    }
    if (counts)
        runner.count_as_event();
    runner.release();
}

} // namespace

bool ServedStock::arrive(const Event&) noexcept {
    hand_over.queued = false;
    Runner runner{scheduler_of(this)};
    // What these turns add to the stock comes after the events that are queued by then.
    for (std::size_t turns = owed(); turns > 0 && owed() > 0; --turns)
        serve(runner, *this);
    request_hand_over();
    return false;
}

} // namespace costate::detail
