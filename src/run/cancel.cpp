#include "run/cancel.hpp"

#include "machine/guards.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/keeping.hpp"
#include "waits/wait_type.hpp"
#include "waits/withdraw.hpp"

namespace costate::detail {
namespace {

bool freezes(const Node& node) noexcept {
    const auto* child =
        node.kind == NodeKind::resumable ? static_cast<const ResumableCall&>(node).child : nullptr;
    return child && !child->abandoned;
}

/// The node of a subtree that is to end first.
COSTATE_INLINE Node& last_below(Node& top) noexcept {
    for (Node* node = &top;;) {
        if (is_leaf(*node) || node->progress == Progress::done)
            return *node;
        Node* child = last_child(*node);
        if (!child || freezes(*node))
            return *node;
        node = child;
    }
}

/// Returns what the leaves of a wait that has ended took for its result, the last one first.
void give_back(Wait& wait) noexcept {
    if (!is_group(wait)) {
        if (const auto give_back_leaf = type_of(wait).give_back)
            give_back_leaf(wait);
        return;
    }
    const auto& group = static_cast<Group&>(wait);
    if (group.kind == NodeKind::race)
        return give_back(*group.branches[group.tally]);
    for (std::uint32_t index = group.size; index-- > 0;)
        give_back(*group.branches[index]);
}

/// Whether a wait that is being cancelled has a result that nothing has read. The branches of an
/// `all` answer for it.
bool has_unread_result(const Wait& wait) noexcept {
    return wait.progress == Progress::ready
               ? wait.kind != NodeKind::all
               : wait.progress == Progress::done && wait.parent->kind == NodeKind::all;
}

void end_wait(SchedulerData& scheduler, MachineData& machine, Wait& wait) noexcept {
    if (wait.progress != Progress::waiting && has_unread_result(wait)) [[unlikely]]
        give_back(wait);
    if (is_leaf(wait)) {
        withdraw(scheduler, machine, wait);
    } else if (wait.kind == NodeKind::resumable) {
        auto& call = static_cast<ResumableCall&>(wait);
        const bool has_child = call.frame != nullptr;
        if (has_child)
            freeze(scheduler, machine, *call.frame);
        release_child(call);
        // A guard may have destroyed the `Resumable`.
        if (has_child && call.child->abandoned)
            end_child(scheduler, machine, *call.child);
    }
    wait.progress = Progress::done;
}

} // namespace

void cancel(SchedulerData& scheduler, MachineData& machine, Node& top, const Cause& cause,
            int depth) noexcept {
    for (Node* node = &last_below(top);;) {
        const bool is_top = node == &top;
        Node* parent = node->parent;
        std::uint32_t index = 0;
        if (is_frame(*node)) {
            auto& frame = static_cast<Frame&>(*node);
            const Departure from =
                !is_top && frame.kind == NodeKind::state ? Departure{frame} : Departure{};
            end_frame(scheduler, machine, frame);
            if (from && is_observed(scheduler)) {
                Place place = place_under(parent);
                place.depth += depth;
                notify(scheduler, machine, place, from, nullptr, cause);
            }
        } else {
            index = static_cast<Wait&>(*node).index;
            end_wait(scheduler, machine, static_cast<Wait&>(*node));
        }

        if (is_top)
            return;
        node = index > 0 ? &last_below(*static_cast<Group*>(parent)->branches[index - 1]) : parent;
    }
}

void end_child(SchedulerData& scheduler, MachineData& machine, ResumableChild& child) noexcept {
    // An exit action may end the last wait that keeps `child` alive.
    const Place place = child.place;
    Frame& top = *std::exchange(child.frame, nullptr);
    const Departure from{top};
    cancel(scheduler, machine, top, {"stop"}, place.depth);
    if (from && is_observed(scheduler))
        notify(scheduler, machine, place, from, nullptr, {"stop"});
}

void freeze(SchedulerData& scheduler, MachineData& machine, Frame& top) noexcept {
    if (machine.is.keeping)
        stop_keeping(scheduler, machine, &top);
    suspend_waits(scheduler, machine, top);
    if (scheduler.has_guards)
        switch_guards_off(top);
}

void suspend_waits(SchedulerData& scheduler, MachineData& machine, Frame& top) noexcept {
    // What is below a frozen frame is frozen already.
    if (top.frozen)
        return;
    const Duration now = origin(scheduler, machine);
    for_each_node(&top, [&](Node& node) {
        if (is_frame(node)) {
            auto& frame = static_cast<Frame&>(node);
            if (frame.progress != Progress::idle && !frame.frozen) {
                frame.entered = shifted(frame.entered, -now);
                frame.frozen = true;
            }
        }
        if (!is_leaf(node) || node.progress != Progress::waiting)
            return;

        auto& leaf = static_cast<Wait&>(node);
        if (const auto note_what_is_left = type_of(leaf).freeze)
            note_what_is_left(scheduler, machine, leaf);
        withdraw(scheduler, machine, leaf);
        node.progress = Progress::idle;
    });
}

} // namespace costate::detail
