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
        if (node.progress != Progress::waiting)
            return;
        switch (node.kind) {
        case NodeKind::tween:
            lanes |= bit_of(tween_lane);
            [[fallthrough]];
        case NodeKind::timer:
            deadline = std::min(deadline, static_cast<Timer&>(node).end);
            break;
        case NodeKind::frames:
        case NodeKind::condition:
        case NodeKind::input_state:
            join(check_lane, only_check, node);
            break;
        case NodeKind::next_update:
        case NodeKind::each_frame:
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
    Duration deadline = endless;
};

// A machine with one wait for a step is served from that step's dense array.

void bind_check(Node* only, Poll& poll) noexcept {
    poll.call = nullptr;
    if (only && only->kind == NodeKind::condition)
        static_cast<Condition*>(only)->bind(static_cast<Wait&>(*only), poll);
}

/// `turn_may_come` tells that an update step is under way, and may not have reached the machine.
void bind_update(Node* only, Poll& poll, bool turn_may_come) noexcept {
    poll.call = nullptr;
    auto* wait = static_cast<Update*>(only);
    if (!wait || (turn_may_come && wait->sits_out != 0))
        return;
    wait->sits_out = 0;
    if (wait->kind == NodeKind::each_frame)
        static_cast<EachFrame*>(wait)->bind(*wait, poll);
    else if (is_frame(*wait->parent))
        UpdateLoop::bind(static_cast<NextUpdate&>(*wait), poll);
}

} // namespace

Runner::~Runner() {
    for (;;) {
        if (machine_.interrupted || unfinished_)
            apply_requests();
        if (attempt(
                [this] { publish(); },
                [this] { store_exception(innermost_state(machine_), std::current_exception()); }))
            break;
        stop_as_runaway();
    }

    if (machine_.extras)
        machine_.extras->woken_at.reset();
    machine_.busy = false;
    scheduler_.runner = outer_;
    scheduler_.running = outer_ ? &outer_->machine_ : nullptr;
    if (machine_.destroyed || (machine_.detached && !machine_.running))
        retire();
}

void Runner::publish() {
    const Needs needs{machine_.root};
    Slots& slots = scheduler_.slots;
    if (needs.lanes & bit_of(check_lane))
        bind_check(needs.only_check, slots.poll(scheduler_, check_lane, machine_.slot));
    if (needs.lanes & bit_of(update_lane)) {
        // The dense array passes on the scheduler's own dt.
        bind_update(machine_.speed() == 1 ? needs.only_update : nullptr,
                    slots.poll(scheduler_, update_lane, machine_.slot),
                    scheduler_.step == Step::update && !has_update_turn_);
    }
    if (needs.lanes != machine_.lanes)
        slots.set_lanes(machine_, needs.lanes);

    const Duration alarm =
        machine_.extras ? machine_.extras->clock.when(needs.deadline) : needs.deadline;
    if (scheduler_.step == Step::timers && alarm <= scheduler_.tick_end + slack) {
        Tally& ended = machine_.need_extras().timers_ended;
        if (ended.add(scheduler_.ticks, std::exchange(timers_ended_, 0)) >=
            scheduler_.limits.events)
            raise_too_many_timers(site_of(machine_), scheduler_.limits.events);
    }
    if (alarm != machine_.alarm)
        scheduler_.alarms.set(scheduler_, scheduler_.slots, machine_, alarm);
}

void Runner::retire() noexcept {
    if (machine_.slot == MachineData::no_slot)
        return;
    machine_.destroyed = true;
    if (machine_.extras)
        machine_.extras->clock.set_stopped(scheduler_.instant, true);
    scheduler_.slots.remove(machine_);
    drop(machine_);
}

} // namespace costate::detail
