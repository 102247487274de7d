#include <costate/inspect.hpp>

#include "machine/tree.hpp"
#include "waits/wait_type.hpp"

namespace costate {

using namespace detail;

namespace {

/// Calls are only the joint between a wait and its frame, and ended waits are history.
bool is_shown(const Node& node) noexcept {
    return node.kind != NodeKind::call && node.progress != Progress::done;
}

void describe_wait(const MachineData& machine, const Wait& wait, Activity& row) {
    const WaitType& type = type_of(wait);
    row.kind = Activity::Kind::wait;
    row.name = type.name;
    if (!type.describe)
        return;
    WaitDescription description = type.describe(machine, wait);
    row.detail = std::move(description.detail);
    row.left = description.left;
    row.length = description.length;
}

void add_tree(const MachineData& machine, Frame& root, std::vector<Activity>& tree) {
    std::vector<const Node*> path;
    for_each_node(&root, [&](Node& node) {
        if (!is_shown(node))
            return;
        const Node* parent = node.parent;
        while (parent && !is_shown(*parent))
            parent = parent->parent;
        while (!path.empty() && path.back() != parent)
            path.pop_back();
        // What is below an ended wait has ended too.
        if (parent && parent != node.parent && node.parent->kind != NodeKind::call)
            return;

        Activity& row = tree.emplace_back();
        row.depth = static_cast<int>(path.size());
        row.frozen = &root != machine.root;
        path.push_back(&node);
        if (!is_frame(node))
            return describe_wait(machine, static_cast<Wait&>(node), row);

        const auto& frame = static_cast<Frame&>(node);
        row.kind = frame.kind == NodeKind::state ? Activity::Kind::state : Activity::Kind::task;
        row.name = plain_name(frame.function);
        row.file = frame.source.file_name();
        row.line = frame.line;
        row.elapsed = time_in(machine, frame);
    });
}

MachineView view_of(const MachineData& machine) {
    MachineView view{machine.id,         std::string{name_of(machine)},
                     machine.is.running, machine.wants_pause(),
                     machine.speed(),    {}};
    for_each_root(machine, [&](Frame& root) { add_tree(machine, root, view.tree); });
    return view;
}

} // namespace

MachineView inspect(const Machine& machine) {
    const MachineData* data = Access::target(machine);
    return data ? view_of(*data) : MachineView{};
}

std::vector<MachineView> inspect(const Scheduler& scheduler) {
    std::vector<MachineView> views;
    Access::target(scheduler)->slots.find([&](const MachineData& machine) {
        views.push_back(view_of(machine));
        return false;
    });
    return views;
}

std::uint64_t& detail::rewound_counter(const Scheduler& scheduler) noexcept {
    return Access::target(scheduler)->rewound_counter;
}

} // namespace costate
