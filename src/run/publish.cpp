// How the scheduler learns what a machine waits for, once its code has run.

#include "base/limits.hpp"
#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "run/update_loop.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

/// What a machine needs of the ticks to come.
struct Needs {
    explicit Needs(Frame* root) noexcept {
        // Most machines are one state with one wait.
        if (Node* wait = root ? first_child(*root) : nullptr; wait && is_leaf(*wait))
            add(*wait);
        else
            for_each_node(root, [this](Node& node) { add(node); });
    }

    void add(Node& node) noexcept {
        if (node.status != Status::waiting)
            return;
        switch (node.kind) {
        case Kind::tween:
            lanes |= bit_of(tween_lane);
            [[fallthrough]];
        case Kind::timer:
            deadline = std::min(deadline, static_cast<Timer&>(node).end);
            break;
        case Kind::frames:
        case Kind::condition:
        case Kind::level:
            join(check_lane, only_check, node);
            break;
        case Kind::next_update:
        case Kind::each_frame:
            join(update_lane, only_update, node);
            break;
        default:
            break;
        }
    }

    void join(Lane lane, Node*& only, Node& node) noexcept {
        only = lanes & bit_of(lane) ? nullptr : &node;
        lanes |= bit_of(lane);
    }

    unsigned lanes = 0;
    /// Its wait in each polled lane, unless it has several.
    Node* only_check = nullptr;
    Node* only_update = nullptr;
    Duration deadline = forever;
};

// A machine with one wait for a step is served from that step's dense array.

void bind_check(Node* only, Poll& poll) noexcept {
    poll.call = nullptr;
    if (only && only->kind == Kind::condition)
        static_cast<Condition*>(only)->bind(static_cast<Wait&>(*only), poll);
}

/// `turn_may_come` tells that an update step is under way, and may not have reached the machine.
void bind_update(Node* only, Poll& poll, bool turn_may_come) noexcept {
    poll.call = nullptr;
    auto* wait = static_cast<Update*>(only);
    if (!wait || (turn_may_come && wait->sits_out != 0))
        return;
    wait->sits_out = 0;
    if (wait->kind == Kind::each_frame)
        static_cast<EachFrame*>(wait)->bind(*wait, poll);
    else if (is_frame(*wait->parent))
        UpdateLoop::bind(static_cast<NextUpdate&>(*wait), poll);
}

} // namespace

Runner::~Runner() {
    for (;;) {
        if (record_.interrupted || unfinished_)
            settle();
        if (attempt([this] { publish(); },
                    [this] { hold(innermost_state(record_), std::current_exception()); }))
            break;
        stop_as_runaway();
    }

    if (record_.extras)
        record_.extras->woken_at.reset();
    record_.busy = false;
    core_.runner = outer_;
    core_.running = outer_ ? &outer_->record_ : nullptr;
    if (record_.destroyed || (record_.detached && !record_.running))
        retire();
}

void Runner::publish() {
    const Needs needs{record_.root};
    Slots& slots = core_.slots;
    if (needs.lanes & bit_of(check_lane))
        bind_check(needs.only_check, slots.poll(core_, check_lane, record_.slot));
    if (needs.lanes & bit_of(update_lane)) {
        // The dense array passes on the scheduler's own dt.
        bind_update(record_.speed() == 1 ? needs.only_update : nullptr,
                    slots.poll(core_, update_lane, record_.slot),
                    core_.step == Step::update && !has_update_turn_);
    }
    if (needs.lanes != record_.lanes)
        slots.set_lanes(record_, needs.lanes);

    const Duration alarm =
        record_.extras ? record_.extras->clock.when(needs.deadline) : needs.deadline;
    if (core_.step == Step::timers && alarm <= core_.tick_end + slack) {
        Tally& ended = record_.need_extras().timers_ended;
        if (ended.add(core_.ticks, std::exchange(timers_ended_, 0)) >= core_.limits.events)
            raise_too_many_timers(site_of(record_), core_.limits.events);
    }
    if (alarm != record_.alarm)
        core_.alarms.set(core_, core_.slots, record_, alarm);
}

void Runner::retire() noexcept {
    if (record_.slot == Record::no_slot)
        return;
    record_.destroyed = true;
    if (record_.extras)
        record_.extras->clock.set_stopped(core_.instant, true);
    core_.slots.remove(record_);
    drop(record_);
}

} // namespace costate::detail
