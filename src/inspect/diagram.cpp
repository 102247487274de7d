#include "inspect/diagram.hpp"

#include "inspect/text.hpp"

#include <algorithm>
#include <tuple>

namespace costate::detail {
namespace {

/// Deeper states are left out, which bounds the recursion of the writers.
constexpr int deepest_drawn = 32;

std::string_view without_number(std::string_view name) noexcept {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last == std::string_view::npos ? name : name.substr(0, last + 1);
}

std::string edge_cause(const Transition& transition) {
    if (transition.from.empty())
        return transition.cause == "at once" || transition.cause == "spawn" ? ""
                                                                            : cause_of(transition);
    if (transition.cause == "go")
        return "go";
    return fmt::format("{}, line {}", cause_of(transition), transition.line);
}

class DiagramBuilder {
public:
    explicit DiagramBuilder(Diagram& diagram) noexcept : diagram_(diagram) {}

    void add(const Transition& transition) {
        // That a state was cancelled shows in its parent's edge.
        if ((transition.to.empty() && !transition.finished) || transition.depth > deepest_drawn)
            return;
        const std::size_t parent = parent_of(transition);
        const std::size_t from = state(parent, transition.region, transition.from);
        const std::size_t to = state(parent, transition.region, transition.to);
        if (to != Diagram::terminal)
            latest_[{transition.id, transition.depth, transition.to}] = to;

        auto& edges = diagram_.boxes[parent].regions[transition.region].edges;
        std::string cause = edge_cause(transition);
        const auto same = std::ranges::find_if(edges, [&](const Diagram::Edge& edge) {
            return edge.from == from && edge.to == to && edge.cause == cause;
        });
        if (same == edges.end())
            edges.push_back({from, to, std::move(cause), 1});
        else
            ++same->count;
    }

private:
    std::size_t add_box(std::string_view name) {
        diagram_.boxes.push_back({std::string{name}, {}});
        return diagram_.boxes.size() - 1;
    }

    std::size_t machine(std::string_view name) {
        const auto [entry, is_new] = machines_.try_emplace(without_number(name));
        if (is_new)
            diagram_.machines.push_back(entry->second = add_box(name));
        else if (diagram_.boxes[entry->second].name != name)
            diagram_.boxes[entry->second].name = entry->first;
        return entry->second;
    }

    std::size_t state(std::size_t parent, int region, std::string_view name) {
        if (name.empty())
            return Diagram::terminal;
        for (const std::size_t box : diagram_.boxes[parent].regions[region].boxes) {
            if (diagram_.boxes[box].name == name)
                return box;
        }
        const std::size_t box = add_box(name);
        diagram_.boxes[parent].regions[region].boxes.push_back(box);
        return box;
    }

    std::size_t parent_of(const Transition& transition) {
        const std::size_t top = machine(transition.machine);
        if (transition.depth == 0)
            return top;
        // A parent that was entered before the trace began is taken for a top state.
        const auto known = latest_.find({transition.id, transition.depth - 1, transition.parent});
        return known != latest_.end() ? known->second : state(top, 0, transition.parent);
    }

    Diagram& diagram_;
    std::map<std::string_view, std::size_t> machines_;
    /// The box of the state of each name and depth that each machine entered last.
    std::map<std::tuple<std::uint64_t, int, std::string_view>, std::size_t> latest_;
};

} // namespace

std::string Diagram::Edge::label() const {
    return cause.empty() ? "" : fmt::format("{} ({}x)", cause, count);
}

Diagram::Diagram(const Trace& trace) {
    DiagramBuilder builder{*this};
    for (const Transition& transition : trace.transitions())
        builder.add(transition);
}

} // namespace costate::detail
