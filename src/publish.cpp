// How the scheduler learns what a machine waits for, once its code has run.

#include "limits.hpp"
#include "runner.hpp"
#include "tree.hpp"
#include "update_loop.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

/// The waits of a machine that one step polls.
struct Pollers {
    void add(Node& node) noexcept {
        ++count;
        last = &node;
    }

    /// Whether its only wait is of this kind.
    [[nodiscard]] bool only(Kind kind) const noexcept { return count == 1 && last->kind == kind; }

    std::size_t count = 0;
    Node* last = nullptr;
};

struct Needs {
    Pollers checks;
    Pollers updates;
    bool tweens = false;
    Duration deadline = forever;
};

Needs needs_of(const Record& record) noexcept {
    Needs needs;
    for_each_node(record.root, [&](Node& node) {
        if (node.status != Status::waiting)
            return;
        switch (node.kind) {
        case Kind::tween:
            needs.tweens = true;
            [[fallthrough]];
        case Kind::timer:
            needs.deadline = std::min(needs.deadline, static_cast<Timer&>(node).end);
            break;
        case Kind::frames:
        case Kind::condition:
        case Kind::level:
            needs.checks.add(node);
            break;
        case Kind::next_update:
        case Kind::each_frame:
            needs.updates.add(node);
            break;
        default:
            break;
        }
    });
    return needs;
}

void set_lane(Core& core, Record& record, Lane lane, bool wanted) noexcept {
    const unsigned bit = 1U << lane;
    if (wanted == ((record.lanes & bit) != 0))
        return;
    record.lanes = (record.lanes ^ bit) & 7U;
    if (wanted)
        core.slots.join(lane, record.slot);
    else
        core.slots.leave(lane, record.slot);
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
    const Needs needs = needs_of(record_);

    // A machine with one callable for a step has it copied to that step's dense array.
    if (needs.checks.count > 0) {
        Poll& poll = core_.slots.poll(core_, check_lane, record_.slot);
        poll.call = nullptr;
        if (needs.checks.only(Kind::condition)) {
            auto& condition = static_cast<Condition&>(*needs.checks.last);
            condition.bind(condition, poll);
        }
    }
    if (needs.updates.count > 0) {
        Poll& poll = core_.slots.poll(core_, update_lane, record_.slot);
        poll.call = nullptr;
        if (needs.updates.only(Kind::each_frame) && record_.speed() == 1) {
            auto& each_frame = static_cast<EachFrame&>(*needs.updates.last);
            if (core_.step != Step::update || each_frame.skipped_tick != core_.ticks)
                each_frame.bind(each_frame, poll);
        } else if (needs.updates.only(Kind::next_update) && record_.speed() == 1 &&
                   is_frame(*needs.updates.last->parent)) {
            UpdateLoop::bind(core_, static_cast<NextUpdate&>(*needs.updates.last), poll);
        }
    }
    set_lane(core_, record_, check_lane, needs.checks.count > 0);
    set_lane(core_, record_, update_lane, needs.updates.count > 0);
    set_lane(core_, record_, tween_lane, needs.tweens);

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
