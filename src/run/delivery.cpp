#include "base/bits.hpp"
#include "run/resume.hpp"
#include "run/tick.hpp"
#include "schedule/listeners.hpp"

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
    leave_list(listener);
    push_front(data_of(listener.channel).listeners, listener);
}

} // namespace

/// Offers the event to the machine's listeners in argument order.
COSTATE_INLINE void Runner::offer(MachineData& listening, Event& event) noexcept {
    take(listening);
    catch_up_for_event();
    ChannelData& channel = data_of(event.channel);
    Delivery& delivery = scheduler_.delivery;
    if (has_polls(listening, check_lane)) {
        channel.toggle_arrival();
        delivery.ahead_of = &channel;
        delivery.machine = &listening;
        check_conditions();
        delivery.ahead_of = nullptr;
        channel.toggle_arrival();
    }

    Listener*& offers = offers_to(listening);
    if (offers && offers->links.next)
        sort_listeners(offers);
    while (Listener* listener = offers) {
        channel.consumed_from_buffer = false;
        scheduler_.sweep.disturbed = false;
        Verdict verdict = Verdict::decline;
        Outcome outcome = Outcome::goes_on;
        if (!guarded(listener, [&] { verdict = listener->judge(*listener, event); }))
            outcome = Outcome::threw;
        else if (verdict == Verdict::take || verdict == Verdict::notice)
            outcome = Outcome::ended;
        else
            put_back(*listener);

        const Node* past = listener->parent;
        if (outcome == Outcome::ended && is_frame(*past) && listener->enrolled == with_channel &&
            !scheduler_.sweep.disturbed && (channel.name.empty() || !is_observed(scheduler_))) {
            leave_list(*listener);
            Next next{listener->parent, Move::rest};
            past = resume_plainly(listening, *listener, next) ? next.node : run(next);
        } else {
            past = act_on(*listener, outcome);
        }
        if (!offers)
            break;
        if (past &&
            (verdict == Verdict::take || verdict == Verdict::block || channel.consumed_from_buffer))
            claim(*past, delivery.number);
        while (offers && (!past || is_claimed(*offers, delivery.number)))
            put_back(*offers);
    }
    release();
}

void Runner::begin_turn(MachineData& waiting) noexcept {
    take(waiting);
    catch_up_for_event();
    check_conditions();
}

void Runner::end_leaf(Wait& leaf) noexcept {
    wake(leaf);
}

void Runner::count_as_event() noexcept {
    const auto count = [&] { admit_event(scheduler_, machine()); };
    const auto store = [&] { store_current_exception(innermost_state(machine())); };
    if (machine().root && !attempt(count, store))
        stop_as_runaway();
}

static void deliver(SchedulerData& scheduler, Runner& runner, Event& event) noexcept {
    if (!data_of(event.channel).arrive(event))
        return;
    ++scheduler.delivery.number;
    line_up_listeners(scheduler, data_of(event.channel));
    for (SlotPage* page = scheduler.slots.next_page(event_lane, 0); page;
         page = scheduler.slots.next_page(event_lane, page->number)) {
        while (const std::uint64_t slots = page->to_offer) {
            page->to_offer = slots & (slots - 1);
            if (MachineData* machine = page->machines[lowest_bit(slots)])
                runner.offer(*machine, event);
        }
        scheduler.slots.leave(event_lane, *page);
    }
}

bool deliver_events(SchedulerData& scheduler, Runner& runner) noexcept {
    const bool any = scheduler.events.first != nullptr;
    while (Event* event = scheduler.events.pop()) {
        deliver(scheduler, runner, *event);
        discard(*event);
    }
    return any;
}

} // namespace costate::detail
