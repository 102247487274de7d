#include <costate/inspect.hpp>

#include "inspect/text.hpp"
#include "machine/tree.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/input_channel.hpp>
#include <costate/waits.hpp>

#include <span>

namespace costate {

using namespace detail;

namespace {

/// Calls are only the joint between a wait and its frame, and ended waits are history.
bool is_shown(const Node& node) noexcept {
    return node.kind != NodeKind::call && node.progress != Progress::done;
}

std::string actions_of(const InputListener& listener) {
    std::span<const ActionId> actions{&listener.action, 1};
    if (listener.label == Label::chord || listener.label == Label::sequence) {
        const ActionList& combo = static_cast<const ComboListener&>(listener).combo;
        actions = {combo.actions, combo.size};
    }
    std::string text;
    for (const ActionId action : actions) {
        const std::string_view name = action_name(listener.channel, action);
        text += text.empty() ? "" : ", ";
        text += name.empty() ? fmt::format("action {}", action) : std::string{name};
    }
    return text;
}

void describe_wait(const MachineData& machine, const Wait& wait, Activity& row) {
    const SchedulerData& scheduler = scheduler_of(&machine);
    const bool waiting = wait.progress == Progress::waiting;
    row.kind = Activity::Kind::wait;
    row.name = name_of(wait.label);

    if (wait.kind == NodeKind::timer || wait.kind == NodeKind::tween) {
        const auto& timer = static_cast<const Timer&>(wait);
        if (timer.end == endless) {
            row.detail = "forever";
            return;
        }
        row.length = timer.length;
        row.left =
            std::min(waiting ? timer.end - reading(scheduler, machine) : timer.end, timer.length);
        if (wait.progress == Progress::ready || row.left < Duration::zero())
            row.left = Duration::zero();
        row.detail = exact_seconds(timer.length);
    } else if (wait.label == Label::frames) {
        const std::uint64_t end = static_cast<const TickCountWait&>(wait).end;
        row.detail = fmt::format("({} left)", end - (waiting ? std::min(end, scheduler.ticks) : 0));
    } else if (wait.label >= Label::pressed && wait.label < Label::mute &&
               wait.progress != Progress::spent) {
        row.detail = actions_of(static_cast<const InputListener&>(wait));
    }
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
        row.file = frame.file;
        row.line = frame.line;
        row.elapsed = time_in(machine, frame);
    });
}

MachineView view_of(const MachineData& machine) {
    MachineView view{machine.id,      std::string{name_of(machine)},
                     machine.running, machine.wants_pause(),
                     machine.speed(), {}};
    for_each_root(machine, [&](Frame& root) { add_tree(machine, root, view.tree); });
    return view;
}

} // namespace

MachineView inspect(const Machine& machine) {
    const MachineData* data = Access::target(machine);
    return data ? view_of(*data) : MachineView{};
}

std::vector<MachineView> inspect(const Scheduler& scheduler) {
    const Slots& slots = Access::target(scheduler)->slots;
    std::vector<MachineView> views;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        if (const MachineData* machine = slots[slot])
            views.push_back(view_of(*machine));
    }
    return views;
}

std::uint64_t& detail::rewound_counter(const Scheduler& scheduler) noexcept {
    return Access::target(scheduler)->rewound_counter;
}

} // namespace costate
