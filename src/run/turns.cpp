// What a machine does in its turn at a step of a tick. It visits the leaves that were waiting as
// the turn began, in argument order.

#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "run/sweep.hpp"
#include "schedule/listeners.hpp"
#include "schedule/polls.hpp"
#include "waits/wait_type.hpp"

namespace costate::detail {
namespace {

/// Calls `visit(race, branch)` for each race above `node`, until that returns true.
template <class Visit>
bool any_race_above(const Node& node, Visit visit) noexcept {
    for (const Node* at = &node; at->parent; at = at->parent) {
        if (at->parent->kind == NodeKind::race &&
            visit(static_cast<Group&>(*at->parent), static_cast<const Wait*>(at)->index))
            return true;
    }
    return false;
}

/// Keeps event `number` from the later branches of the races above `node`.
void claim(const Node& node, std::uint64_t number) noexcept {
    any_race_above(node, [number](Group& race, std::uint32_t branch) {
        race.claimed = number;
        race.tally = branch;
        return false;
    });
}

bool is_claimed(const Node& node, std::uint64_t number) noexcept {
    return any_race_above(node, [number](const Group& race, std::uint32_t branch) {
        return race.claimed == number && race.tally != branch;
    });
}

void put_back(Listener& listener) noexcept {
    withdraw_listener(listener);
    push_listener(listener.channel->listeners, listener);
}

} // namespace

/// Ends a waiting leaf. Returns as `run` does.
inline Node* Runner::wake(Wait& leaf) noexcept {
    withdraw(scheduler_, machine(), leaf);
    top_ = &leaf;
    // The steps of one branch do not count against the next.
    steps_ = 0;
    const Next next = ended(leaf);
    const auto expire = type_of(leaf).expire;
    return run(!expire || guarded(&leaf, [&] { expire(leaf); }) ? next : Next{&leaf, Move::fail});
}

/// Acts on what user code has just done for a waiting leaf. Returns as `run` does.
inline Node* Runner::act_on(Wait& leaf, bool ended, bool threw) noexcept {
    if (ended)
        return wake(leaf);
    top_ = &leaf;
    return threw || machine().requested.unseen ? run({&leaf, threw ? Move::fail : Move::rest})
                                               : &leaf;
}

void Runner::finish_polls(Lane lane, std::size_t offset, bool ended,
                          std::exception_ptr& thrown) noexcept {
    const PollTable& table = *machine().page->tables[lane];
    Wait& leaf = table.leaf(table.row(machine().slot).begin + offset);
    const bool threw = thrown != nullptr;
    if (threw) [[unlikely]]
        activation_.store_exception(&leaf, std::exchange(thrown, nullptr));
    if (const Node* past = act_on(leaf, ended, threw); past && past->parent)
        call_polls_from(lane, offset + 1, past);
}

/// Calls the machine's polls from `offset` in its row on. Those in `past` are new, and are skipped.
void Runner::call_polls_from(Lane lane, std::size_t offset, const Node* past) noexcept {
    const PollTable& table = *machine().page->tables[lane];
    const auto row = [&] { return table.row(machine().slot); };
    for (;; ++offset) {
        const std::size_t cell = table.next_occupied({row().begin + offset, row().end});
        if (cell == row().end)
            return;
        offset = cell - row().begin;
        Wait& leaf = table.leaf(cell);
        if ((table.group(cell).sitting_out & bit(cell)) || (past && !follows(leaf, *past)))
            continue;

        // The table may move during the call, though the row keeps its order.
        Poll poll = table.poll(cell);
        const float argument = argument_for(scheduler_, lane, machine(), leaf);
        bool ended = false;
        const bool threw =
            !guarded(&leaf, [&] { ended = call_alone(poll, argument, scheduler_.sweep.due_tick); });
        table.poll(row().begin + offset) = poll;
        past = act_on(leaf, ended, threw);
        if (!past)
            return;
        if (!ended && !threw && past == &leaf)
            past = nullptr;
    }
}

void Runner::check_conditions() noexcept {
    call_polls_from(check_lane, 0, nullptr);
    if (has_requests())
        apply_requests();
}

void Runner::offer(Event& event) noexcept {
    Channel& channel = *event.channel;
    Delivery& delivery = scheduler_.delivery;
    if (has_polls(machine(), check_lane)) {
        channel.toggle_arrival();
        delivery.ahead_of = &channel;
        delivery.machine = &machine();
        check_conditions();
        delivery.ahead_of = nullptr;
        channel.toggle_arrival();
    }

    Listener*& offers = offers_to(machine());
    if (offers && offers->next)
        sort_listeners(offers);
    bool has_claim = false;
    bool has_broken_off = false;
    while (Listener* listener = offers) {
        if (has_broken_off || (has_claim && is_claimed(*listener, delivery.number))) {
            put_back(*listener);
            continue;
        }
        channel.consumed_from_buffer = false;
        Verdict verdict = Verdict::decline;
        const bool threw = !guarded(listener, [&] { verdict = listener->judge(*listener, event); });
        const bool ended = verdict == Verdict::take || verdict == Verdict::notice;
        if (!ended)
            put_back(*listener);

        const Node* past = act_on(*listener, ended, threw);
        has_broken_off = !past;
        if (past && offers &&
            (verdict == Verdict::take || verdict == Verdict::block ||
             channel.consumed_from_buffer)) {
            claim(*past, delivery.number);
            has_claim = true;
        }
    }
}

void Runner::end_timer() noexcept {
    if (has_polls(machine(), check_lane))
        check_conditions();
    const Alarm* alarm = scheduler_.alarms.first_until(scheduler_.instant);
    if (!alarm || alarm->machine != &machine())
        return;

    Timer& timer = *alarm->timer;
    scheduler_.woken = &machine();
    scheduler_.woken_at = timer.end;
    ended_timer_ = true;
    wake(timer);
}

} // namespace costate::detail
