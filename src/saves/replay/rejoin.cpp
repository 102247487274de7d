#include "saves/replay/rejoin.hpp"

#include "machine/history.hpp"
#include "machine/tree.hpp"
#include "objects/sync/property.hpp"
#include "waits/wait_type.hpp"

#include <costate/waits.hpp>

#include <algorithm>

namespace costate::detail {
namespace {

/// The next node in argument order that is to wait. The old wait of a state that starts again is
/// the second branch of a race, and is not.
Node* next_to_wait(const Node& node, const Frame& root) noexcept {
    const auto is_left_out = [](const Node& each) {
        if (each.progress == Progress::done)
            return true;
        const Node* above = each.parent->parent;
        return each.parent->kind == NodeKind::race && is_frame(*above) &&
               static_cast<const Wait&>(each).index > 0 &&
               history_of(static_cast<const Frame&>(*above)).flaw == Flaw::diverged;
    };
    Node* next = next_in_order(node, &root);
    while (next && is_left_out(*next))
        next = after(*next, &root);
    return next;
}

bool can_wait(const SchedulerData& scheduler, const Node& node) noexcept {
    if (is_frame(node))
        return node.progress == Progress::waiting;
    if (node.progress != Progress::idle || !is_leaf(node))
        return node.progress == Progress::idle && first_child(node);

    const auto& leaf = static_cast<const Wait&>(node);
    const WaitType& type = type_of(leaf);
    if (type.source)
        return &scheduler_of(type.source(leaf)) == &scheduler;
    if (type.is_timer) {
        return static_cast<const Timer&>(leaf).length > Duration::zero() &&
               (leaf.wait_kind == WaitKind::after ||
                static_cast<const Tween&>(leaf).reported >= Duration::zero());
    }
    if (leaf.wait_kind == WaitKind::next_frame || leaf.wait_kind == WaitKind::frames)
        return static_cast<const TickCountWait&>(leaf).end > 0;
    return leaf.wait_kind != WaitKind::stopwatch;
}

void rejoin_leaf(SchedulerData& scheduler, MachineData& machine, Wait& leaf) {
    const WaitType& type = type_of(leaf);
    // A very slow clock may have rounded what was left down to nothing.
    if (type.is_timer)
        static_cast<Timer&>(leaf).end = std::max(static_cast<Timer&>(leaf).end, Duration{1});
    if (type.rejoin)
        type.rejoin(scheduler, machine, leaf);
    else
        type.begin(scheduler, machine, leaf);
}

} // namespace

bool can_rejoin(const SchedulerData& scheduler, Frame& root) noexcept {
    const Node* node = &root;
    while (node && can_wait(scheduler, *node))
        node = next_to_wait(*node, root);
    return !node;
}

void rejoin(SchedulerData& scheduler, MachineData& machine) {
    for (Node* node = machine.root; node; node = next_to_wait(*node, *machine.root)) {
        if (is_frame(*node)) {
            auto& frame = static_cast<Frame&>(*node);
            frame.frozen = false;
            frame.entered = shifted(frame.entered, origin(scheduler, machine));
        } else if (is_leaf(*node)) {
            rejoin_leaf(scheduler, machine, static_cast<Wait&>(*node));
        } else if (node->kind == NodeKind::call || node->kind == NodeKind::resumable) {
            const auto* outer = static_cast<Call*>(frame_at(*node).parent);
            static_cast<Call*>(node)->depth = outer ? outer->depth + 1 : 1;
        }
        node->progress = Progress::waiting;
    }
}

void limit_versions(Frame& root) noexcept {
    for_each_node(&root, [](Node& node) {
        if (!is_leaf(node) || node.progress != Progress::idle)
            return;
        const WaitKind kind = static_cast<Wait&>(node).wait_kind;
        if (kind != WaitKind::property_until && kind != WaitKind::until_equal)
            return;
        auto& listener = static_cast<PropertyListener&>(node);
        listener.first_version = std::min(listener.first_version,
                                          static_cast<PropertyData&>(*listener.channel).version());
    });
}

} // namespace costate::detail
