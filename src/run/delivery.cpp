#include "base/bits.hpp"
#include "run/keeping.hpp"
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

/// Keeps the event of turn `number` from the later branches of the races above `node`.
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

/// Whether a frame awaits it directly, and observers need not be told its name.
bool wakes_plainly(const SchedulerData& scheduler, Listener& listener) noexcept {
    return is_frame(*listener.parent) && listener.enrolled == with_channel &&
           (data_of(listener.channel).name.empty() || !is_observed(scheduler));
}

} // namespace

COSTATE_INLINE Runner::Outcome Runner::judge(Listener& listener, const Event& event,
                                             Verdict& verdict) noexcept {
    if (!guarded(&listener, [&] { verdict = listener.judge(listener, event); }))
        return Outcome::threw;
    if (verdict == Verdict::take || verdict == Verdict::notice)
        return Outcome::ended;
    put_back(listener);
    return Outcome::goes_on;
}

/// Gives the event to the machine's offers, in argument order. A kept event may come in the middle
/// of anything, so it leaves the sweep alone.
void Runner::judge_offers(MachineData& listening, Event& event, bool is_kept) noexcept {
    ChannelData& channel = data_of(event.channel);
    Listener*& offers = offers_to(listening);
    const bool are_several = offers && offers->links.next;
    if (are_several) {
        sort_listeners(offers);
        listening.is.offered = has_offers_to_keep(listening);
    }
    for (std::uint64_t turn = 0; Listener* listener = offers;) {
        channel.consumed_from_buffer = false;
        if (!is_kept)
            scheduler_.sweep.disturbed = false;
        Verdict verdict = Verdict::decline;
        const Outcome outcome = judge(*listener, event, verdict);
        const Node* past = listener->parent;
        if (!is_kept && outcome == Outcome::ended && wakes_plainly(scheduler_, *listener) &&
            !scheduler_.sweep.disturbed) {
            leave_list(*listener);
            Frame& frame = frame_at(*listener);
            const WaitKind cause = listener->wait_kind;
            resume_frame(frame);
            Next next{};
            past = go_on_plainly(frame, cause, next) ? &frame : run(next);
        } else {
            past = act_on(*listener, outcome);
        }
        if (!offers)
            break;
        if (past && (verdict == Verdict::take || verdict == Verdict::block ||
                     channel.consumed_from_buffer)) {
            turn = turn != 0 ? turn : ++scheduler_.delivery.claims;
            claim(*past, turn);
        }
        while (offers && (!past || (turn != 0 && is_claimed(*offers, turn))))
            put_back(*offers);
    }
    if (are_several)
        listening.is.offered = false;
}

COSTATE_RARE void Runner::offer_to_all_waits(MachineData& listening, Event& event) noexcept {
    ChannelData& channel = data_of(event.channel);
    catch_up_for_event();
    if (has_polls(listening, check_lane)) {
        Delivery& delivery = scheduler_.delivery;
        channel.toggle_arrival();
        delivery.ahead_of = &channel;
        delivery.machine = &listening;
        call_conditions();
        delivery.ahead_of = nullptr;
        channel.toggle_arrival();
    }
    // What is asked of a machine is looked at after each offer, even one that is declined.
    if (!listening.requested.unseen)
        channel.sift(offers_to(listening));
    if (offers_to(listening))
        judge_offers(listening, event, /*is_kept=*/false);
}

COSTATE_RARE void Runner::offer(SlotPage& page, Event& event) noexcept {
    ChannelData& channel = data_of(event.channel);
    bool& disturbed = scheduler_.sweep.disturbed;
    while (const std::uint64_t slots = page.to_offer) {
        page.to_offer = slots & (slots - 1);
        MachineData* listening = page.machines[lowest_bit(slots)];
        if (!listening)
            continue;
        take(*listening);
        Listener*& offers = (*page.offers)[lowest_bit(slots)];
        Listener* only = offers;
        if (!only || only->links.next || !wakes_plainly(scheduler_, *only) ||
            listening->requested.unseen || scheduler_.step == Step::timers ||
            (page.tables[check_lane] && has_polls(*listening, check_lane))) {
            offer_to_all_waits(*listening, event);
            release();
            continue;
        }

        // With one wait and no conditions, there is nothing to put in order.
        disturbed = false;
        Verdict verdict = Verdict::decline;
        const Outcome outcome = judge(*only, event, verdict);
        if (outcome != Outcome::ended || disturbed) {
            act_on(*only, outcome);
            release();
            continue;
        }
        offers = nullptr;
        const auto renew = [&](Wait& again) {
            auto& listener = static_cast<Listener&>(again);
            if (again.wait_kind != WaitKind::signal || listener.channel != &channel)
                return false;
            listener.machine = listening;
            listener.progress = Progress::waiting;
            listener.enrolled = with_channel;
            push_front(channel.listeners, listener);
            return true;
        };
        Next next;
        if (resume_plainly(static_cast<Frame&>(*only->parent), only->wait_kind, next, renew))
            [[likely]] {
            check_invariants(scheduler_, *listening);
            activation_.machine = nullptr;
        } else {
            run(next);
            release();
        }
    }
}

/// Offers the machine the oldest event that it has kept. Returns false if that has to wait.
bool Runner::offer_kept() noexcept {
    const SlotPage::Offers* offers = machine().page->offers;
    if (is_offering_kept_ || (offers && offers_to(machine())))
        return false;
    is_offering_kept_ = true;
    Channel* ahead_of = std::exchange(scheduler_.delivery.ahead_of, nullptr);
    check_conditions();
    if (Event* event = machine().is.paused ? nullptr : take_kept(machine().extras->kept)) {
        for_each_node(machine().root, [&](Node& node) {
            if (!is_leaf(node) || !(static_cast<Wait&>(node).enrolled & with_channel))
                return;
            if (auto& listener = static_cast<Listener&>(node); listener.channel == event->channel) {
                leave_list(listener);
                push_front(offers_to(machine()), listener);
            }
        });
        if (machine().page->offers)
            judge_offers(machine(), *event, /*is_kept=*/true);
        discard(*event);
    }
    scheduler_.delivery.ahead_of = ahead_of;
    is_offering_kept_ = false;
    return true;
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

static void give_to_keepers(SchedulerData& scheduler, Event& event) noexcept {
    bool have_all_kept = true;
    for (Listener* each = data_of(event.channel).keepers; each; each = each->links.next) {
        if (const auto note = type_of(*each).note_while_held)
            note(*each);
        else
            have_all_kept = keep(scheduler, *each->machine, event) && have_all_kept;
    }
    if (!have_all_kept)
        run_faulted(scheduler);
}

static void deliver(SchedulerData& scheduler, Runner& runner, Event& event) noexcept {
    if (!data_of(event.channel).arrive(event))
        return;
    scheduler.delivery.event = &event;
    line_up_listeners(scheduler, data_of(event.channel));
    if (data_of(event.channel).keepers) [[unlikely]]
        give_to_keepers(scheduler, event);
    for (SlotPage* page = scheduler.slots.next_page(event_lane, 0); page;
         page = scheduler.slots.next_page(event_lane, page->number)) {
        runner.offer(*page, event);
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
