#include "objects/sync/stock.hpp"

#include "objects/sync/semaphore.hpp"
#include "run/runner.hpp"
#include "schedule/recorder.hpp"

namespace costate::detail {
namespace {

bool take_spare(Claim& claim) noexcept {
    if (stock_of(claim).spare() == 0)
        return false;
    stock_of(claim).give(claim);
    return true;
}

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

/// A replay can take only what its history has. So to a question that a patch has added, the stock
/// is empty, or else a loop that empties it would never end.
std::size_t count_unless_replaying(const Stock& stock, std::size_t count) noexcept {
    return recorded_body() && scheduler_of(&stock).is_replaying() ? 0 : count;
}

/// Gives the claim what it took the first time. It has no value unless its type says so.
bool take_again(RecordedBody& body, Claim& claim) {
    Stock& stock = stock_of(claim);
    const Subject subject{.object = &stock.identity};
    const Boxed took = body.recall(Query::take, subject, value_type<bool>);
    if (!took.get() || !*static_cast<const bool*>(took->value))
        return false;
    if (claim.wait_kind == WaitKind::acquire) {
        static_cast<PermitClaim&>(claim).permit.reset(
            static_cast<PermitSource&>(stock).take_regardless());
    } else if (stock.type->value) {
        const Boxed value = body.recall(Query::get, subject, *stock.type->value);
        if (!value.get())
            return false;
        Event* event = stock.type->make_event(value->value);
        event->channel = &stock;
        static_cast<ValueClaim&>(claim).value.reset(event);
    }
    return true;
}

} // namespace

void Stock::request_hand_over() noexcept {
    SchedulerData& scheduler = scheduler_of(this);
    if (hand_over.queued || owed() == 0 || scheduler.closed)
        return;
    hand_over.queued = true;
    hand_over.next = nullptr;
    hand_over.channel = share(this);
    scheduler.events.push(hand_over);
}

void enrol_claim(SchedulerData&, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    claim.machine = &machine;
    claim.enrolled |= with_object;
    stock_of(claim).line.add(claim);
}

bool take_or_enrol(MachineData& machine, Claim& claim) noexcept {
    if (take_spare(claim))
        return true;
    // All that is in stock is owed to earlier claims, which have already asked for the hand-over.
    enrol_claim(scheduler_of(&machine), machine, claim);
    return false;
}

void claim_fields(Claim& claim, Fields& fields) {
    if (!fields.has("ticket", true))
        return;
    fields.count("ticket", claim.ticket);
    if (fields.job == Fields::Job::read)
        stock_of(claim).line.note_ticket(claim.ticket);
}

Event* Stock::event_fields(Fields& fields, Event*) {
    if (!fields.reads())
        return nullptr;
    fields.require(!std::exchange(hand_over.queued, true), "object",
                   "an object that can have this event");
    hand_over.next = nullptr;
    return &hand_over;
}

bool Stock::arrive(const Event&) noexcept {
    hand_over.queued = false;
    Runner runner{scheduler_of(this)};
    // What these turns add to the stock comes after the events that are queued by then.
    for (std::size_t turns = owed(); turns > 0 && owed() > 0; --turns)
        serve(runner, *this);
    request_hand_over();
    return false;
}

std::size_t ask_size(Channel& stock) {
    auto& data = static_cast<Stock&>(stock);
    return answer(Query::size, {.object = &data.identity},
                  [&] { return count_unless_replaying(data, data.count); });
}

std::size_t ask_available(Channel& stock) {
    auto& data = static_cast<Stock&>(stock);
    return answer(Query::available, {.object = &data.identity},
                  [&] { return count_unless_replaying(data, data.spare()); });
}

bool try_take(Claim& claim) {
    Stock& stock = stock_of(claim);
    RecordedBody* body = recorded_body();
    const bool took = Change::begin(scheduler_of(&stock), Effect::alters)
                          ? take_spare(claim)
                          : body && take_again(*body, claim);
    if (!body)
        return took;
    const Subject subject{.object = &stock.identity};
    body->note(Query::take, subject, value_type<bool>, &took);
    if (took && stock.type->value) {
        body->note(Query::get, subject, *stock.type->value,
                   stock.type->value_in(*static_cast<ValueClaim&>(claim).value));
    }
    return took;
}

} // namespace costate::detail
