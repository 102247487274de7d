#include "saves/replay/rejoin.hpp"

#include "machine/history.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "waits/wait_type.hpp"

#include <utility>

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

bool can_wait(const SchedulerData& scheduler, Node& node) noexcept {
    if (is_frame(node))
        return node.progress == Progress::waiting;
    if (node.progress != Progress::idle || !is_leaf(node))
        return node.progress == Progress::idle && first_child(node);

    auto& leaf = static_cast<Wait&>(node);
    const WaitType& type = type_of(leaf);
    return (!type.source || &scheduler_of(type.source(leaf)) == &scheduler) &&
           (!type.settle || type.settle(leaf));
}

} // namespace

bool can_rejoin(const SchedulerData& scheduler, Frame& root) noexcept {
    Node* node = &root;
    while (node && can_wait(scheduler, *node))
        node = next_to_wait(*node, root);
    return !node;
}

void rejoin(SchedulerData& scheduler, MachineData& machine) {
    for (Node* node = machine.root; node; node = next_to_wait(*node, *machine.root)) {
        if (is_frame(*node)) {
            thaw(static_cast<Frame&>(*node), origin(scheduler, machine));
        } else if (auto& wait = static_cast<Wait&>(*node); !is_leaf(wait)) {
            if (wait.kind == NodeKind::call || wait.kind == NodeKind::resumable)
                set_depth(static_cast<Call&>(wait));
        } else if (type_of(wait).rejoin) {
            type_of(wait).rejoin(scheduler, machine, wait);
        } else {
            type_of(wait).begin(scheduler, machine, wait);
        }
        node->progress = Progress::waiting;
    }
}

void settle_leaves(Frame& root) noexcept {
    for_each_node(&root, [](Node& node) {
        const auto settle = is_leaf(node) ? type_of(static_cast<Wait&>(node)).settle : nullptr;
        if (settle && node.progress == Progress::idle)
            settle(static_cast<Wait&>(node));
    });
}

Restart::Restart(MachineData& runs_in, Frame& state, Owned<Frame> again) noexcept
    : KeepAlive(Role::for_state, sizeof(Restart)), machine_(runs_in), again_(*again.release()),
      on_(next_frame(), &again_, false) {
    next = std::exchange(state.kept, this);
    history_of(state).flaw = Flaw::diverged;
    history_of(state).results = nullptr;
    const bool has_successor =
        state.progress == Progress::yielded || state.progress == Progress::exited;
    if (has_successor && state.child)
        drop(static_cast<Frame&>(*state.child));

    race_.parent = &state;
    race_.branches = branches_.data();
    link_branch(race_, on_);
    if (state.progress == Progress::waiting) {
        auto& old = static_cast<Wait&>(*state.child);
        old.parent = &race_;
        old.index = race_.size;
        branches_[race_.size++] = &old;
    }
    state.child = &race_;
    state.progress = Progress::waiting;
}

Restart::~Restart() {
    leave_any_list(*this);
}

void Restart::cancel_old_wait(SchedulerData& scheduler) noexcept {
    leave_any_list(*this);
    Activation activation{&machine_, scheduler.active};
    scheduler.active = &activation;
    if (race_.size > 1)
        cancel(scheduler, machine_, *branches_[1], {"load"});
    scheduler.active = activation.outer;
    race_.size = 1;
}

} // namespace costate::detail
