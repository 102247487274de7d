#include <costate/inspect.hpp>

#include "base/exception_text.hpp"
#include "machine/frames.hpp"
#include "machine/guards.hpp"
#include "machine/time_groups.hpp"
#include "machine/tree.hpp"
#include "schedule/events.hpp"
#include "waits/wait_type.hpp"

#include <costate/on.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace costate {

using namespace detail;

namespace {

/// The name of the state that `on` leads to. A function that is yet to be called has no name to
/// read.
std::string successor_of(const On& on) {
    const Frame* next = on.has_successor ? static_cast<const OnMade&>(on).successor.get() : nullptr;
    if (!next)
        return "";
    return fmt::format("-> {}{}", on.exits ? "exit_to " : "", plain_name(next->function));
}

void describe_wait(const MachineData& machine, const Wait& wait, Activity& row) {
    const WaitType& type = type_of(wait);
    row.kind = Activity::Kind::wait;
    row.name = type.name;
    if (wait.kind == NodeKind::on)
        row.detail = successor_of(static_cast<const On&>(wait));
    if (type.label) {
        const Label& label = type.label(wait);
        row.label = label.text;
        row.file = label.source.file_name();
        row.line = static_cast<int>(label.source.line());
    }
    // One that has been moved from has no share of its source.
    if (Channel* source =
            type.source && wait.progress != Progress::spent ? type.source(wait) : nullptr) {
        row.label = data_of(source).name.c_str();
        row.source_destroyed = source->is_orphaned;
    }
    if (!type.describe)
        return;
    WaitDescription description = type.describe(machine, wait);
    row.detail = std::move(description.detail);
    row.left = description.left;
    row.length = description.length;
}

void describe_frame(const MachineData& machine, Frame& frame, Activity& row) {
    row.frame = handle_of(frame).address();
    row.kind = frame.kind == NodeKind::state ? Activity::Kind::state : Activity::Kind::task;
    row.name = plain_name(frame.function);
    row.file = frame.source.file_name();
    row.line = frame.line;
    row.elapsed = time_in(machine, frame);
}

/// A value may be a machine, whose text would have that value in it again.
constinit thread_local bool is_formatting_value = false;

std::string text_of_value(const ShownValue& value) {
    if (std::exchange(is_formatting_value, true))
        return "...";
    const UnrecordedScope unrecorded;
    std::string text;
    std::exception_ptr error;
    attempt([&] { text = value.format(value); }, [&] { error = std::current_exception(); });
    is_formatting_value = false;
    return error ? fmt::format("(threw: {})", message_of(error)) : text;
}

const char* name_of_show() {
    if (!running_frame())
        refuse(
            "show was called outside the body of a state or task. Make its result a local of one");
    return "show";
}

/// Lists a machine's rows. It does not recurse, so depth costs no stack.
class TreeLister {
public:
    explicit TreeLister(const MachineData& machine) : machine_(machine) {
        for (const ResumableChild* child = machine.newest_child(); child; child = child->older) {
            if (child->frame)
                frozen_children_.emplace(child->holder, child->frame);
        }
    }

    std::vector<Activity> list() && {
        std::vector<Frame*> roots;
        for_each_root(machine_, [&](Frame& root) { roots.push_back(&root); });
        for (Frame* root : roots)
            for_each_frame(root, [this](Frame& frame) { note_children_of(frame); });
        for (Frame* root : roots) {
            if (!owned_.contains(root))
                add_tree(*root);
        }
        return std::move(rows_);
    }

private:
    struct Pending {
        Node* node;
        int depth;
        bool frozen;
    };

    /// Finds the frozen children whose `Resumable`s stand in a frame.
    void note_children_of(Frame& frame) {
        const Referent storage = storage_of(frame);
        for (auto child = frozen_children_.lower_bound(storage.address);
             child != frozen_children_.end() && lies_in(child->first, storage); ++child) {
            children_of_[&frame].push_back(child->second);
            owned_.insert(child->second);
        }
    }

    void add_tree(Frame& root) {
        std::vector<Pending> pending{{&root, 0, &root != machine_.root}};
        while (!pending.empty()) {
            const auto [node, depth, frozen] = pending.back();
            pending.pop_back();
            // A wait that has ended gets no row. Nor does a call, which only joins a wait to its
            // frame.
            if (node->progress == Progress::done)
                continue;
            const bool is_shown = node->kind != NodeKind::call;
            if (is_shown)
                add_row(*node, depth, frozen);

            const auto first = static_cast<std::ptrdiff_t>(pending.size());
            for (Node* child = first_child(*node); child; child = next_sibling(*child))
                pending.push_back({child, is_shown ? depth + 1 : depth, frozen});
            if (const auto children = children_of_.find(node); children != children_of_.end()) {
                for (Frame* child : children->second)
                    pending.push_back({child, depth + 1, true});
            }
            std::reverse(pending.begin() + first, pending.end());
        }
    }

    void add_row(Node& node, int depth, bool frozen) {
        Activity& row = rows_.emplace_back();
        row.depth = depth;
        row.frozen = frozen;
        if (is_frame(node))
            describe_frame(machine_, static_cast<Frame&>(node), row);
        else
            describe_wait(machine_, static_cast<const Wait&>(node), row);

        const GuardList* guards = guards_of(node);
        for (const Guard* guard = guards ? guards->oldest : nullptr; guard; guard = guard->newer) {
            if (guard->is_shown)
                add_value(static_cast<const ShownValue&>(*guard), depth + 1, frozen);
        }
    }

    void add_value(const ShownValue& value, int depth, bool frozen) {
        Activity& row = rows_.emplace_back();
        row.kind = Activity::Kind::value;
        row.depth = depth;
        row.frozen = frozen;
        row.name = value.name;
        row.detail = text_of_value(value);
    }

    const MachineData& machine_;
    /// By the address of each one's `Resumable`.
    std::multimap<const volatile void*, Frame*> frozen_children_;
    std::map<const Node*, std::vector<Frame*>> children_of_;
    std::set<const Frame*> owned_;
    std::vector<Activity> rows_;
};

std::size_t count_kept(const MachineData& machine) noexcept {
    std::size_t count = machine.extras ? machine.extras->kept.size : 0;
    for (const PushedState* layer = machine.pushed(); layer; layer = layer->below)
        count += layer->kept.size;
    return count;
}

} // namespace

ShownValue::ShownValue(const char* value_name, Format format_value)
    : Guard(name_of_show(), nullptr), name(value_name), format(format_value) {
    is_shown = true;
}

MachineView detail::view_of(const MachineData& machine) {
    return {.id = machine.id,
            .name = std::string{name_of(machine)},
            .running = machine.is.running,
            .paused = machine.wants_pause(),
            .speed = machine.speed(),
            .tree = TreeLister{machine}.list(),
            .group = machine.group() ? machine.group()->name.c_str() : "",
            .held = machine.wanted_standstill() == Standstill::held,
            .kept = count_kept(machine)};
}

MachineView inspect(const Machine& machine) {
    const MachineData* data = Access::target(machine);
    return data ? view_of(*data) : MachineView{};
}

std::vector<MachineView> inspect(const Scheduler& scheduler) {
    std::vector<MachineView> views;
    Access::target(scheduler)->slots.for_each(
        [&](const MachineData& machine) { views.push_back(view_of(machine)); });
    return views;
}

} // namespace costate
