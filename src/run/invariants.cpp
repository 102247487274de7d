#include "run/invariants.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "schedule/polls.hpp"

#include <cstdio>
#include <cstdlib>

namespace costate::detail {
namespace {

bool has_ended(const Node& node) noexcept {
    const Node* at = &node;
    while (at && at->progress != Progress::done)
        at = at->parent;
    return at != nullptr;
}

const char* check_node(const SchedulerData& scheduler, Node& node, bool is_awake,
                       bool is_keeping) noexcept {
    for (const Node* child = first_child(node); child; child = next_sibling(*child)) {
        if (child->parent != &node)
            return "the tree is not whole: a node is not its child's parent";
    }
    if (is_awake && node.progress != Progress::waiting && !has_ended(node))
        return "the tree has work left in it, but no runner will do it";
    if (is_frame(node)) {
        auto& frame = static_cast<Frame&>(node);
        if (frame.adopted && is_foreign(frame) == scheduler.contains(&frame))
            return "a frame is not known to be in the arena, or outside it";
    }
    if (!is_leaf(node))
        return nullptr;

    auto& leaf = static_cast<Wait&>(node);
    if (!is_awake && leaf.progress == Progress::waiting)
        return "a frozen leaf has begun";
    if (leaf.enrolled != 0 && leaf.progress != Progress::waiting &&
        !(is_keeping && leaf.enrolled == with_channel))
        return "a leaf that does not wait is still enrolled";
    if ((leaf.enrolled & with_alarms) &&
        scheduler.alarms[static_cast<Timer&>(leaf).alarm].timer != &leaf)
        return "a timer and its alarm disagree";
    return nullptr;
}

const char* check_row(const SchedulerData& scheduler, const MachineData& machine,
                      const PollTable& table) noexcept {
    if (!scheduler.contains(&table))
        return "a table of polls is outside the arena";
    const PollTable::Row row = table.row(machine.slot);
    Node* node = machine.root;
    for (std::size_t cell = row.begin; cell < row.end; ++cell) {
        if (!table.is_occupied(cell))
            continue;
        while (node && node != &table.leaf(cell))
            node = next_in_order(*node, machine.root);
        if (!node || node->progress != Progress::waiting || !table.listed)
            return "a machine's polls are not its waiting leaves, in argument order";
        if ((table.group(cell).dormant & bit(cell)) && call_alone(table.poll(cell), 0))
            return "a poll that would end its wait is dormant";
        node = next_in_order(*node, machine.root);
    }
    return nullptr;
}

} // namespace

const char* find_broken_invariant(const SchedulerData& scheduler,
                                  const MachineData& machine) noexcept {
    if (!scheduler.contains(&machine) || (machine.extras && !scheduler.contains(machine.extras)))
        return "a machine is outside the arena";

    int nodes_left = 400;
    const char* problem = nullptr;
    for_each_root(machine, [&](Frame& root) {
        const bool is_awake = &root == machine.root && !machine.is.paused;
        find_node(&root, [&](Node& node) {
            if (!problem && --nodes_left > 0)
                problem = check_node(scheduler, node, is_awake,
                                     &root == machine.root && machine.is.keeping);
            return problem || nodes_left <= 0;
        });
    });
    if (!machine.page || nodes_left <= 0)
        return problem;
    for (const PollTable* table : machine.page->tables) {
        if (table && !problem)
            problem = check_row(scheduler, machine, *table);
    }
    return problem;
}

void abort_for_invariant(const char* problem) noexcept {
    std::fprintf(stderr, "costate: internal error: %s\n", problem);
    std::abort();
}

} // namespace costate::detail
