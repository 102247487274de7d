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

/// What tells an edge from the others between the same two boxes.
struct Origin {
    std::string_view cause;
    std::string_view file;
    int line = 0;
};

Origin origin_of(const Transition& transition) noexcept {
    const bool is_start = transition.from.empty();
    if (is_start && (transition.cause == "at once" || transition.cause == "spawn"))
        return {};
    if (is_start || transition.cause == "go")
        return {transition.cause, {}, 0};
    return {transition.cause, transition.file, transition.line};
}

class DiagramBuilder {
public:
    explicit DiagramBuilder(Diagram& diagram) noexcept : diagram_(diagram) {}

    void add(const Transition& transition) {
        // That a state was cancelled shows in its parent's edge.
        const bool is_cancelled = transition.to.empty() && !transition.finished;
        if (is_cancelled || transition.depth > deepest_drawn)
            return;
        const std::size_t parent = parent_of(transition);
        const std::size_t from = state(parent, transition.region, transition.from);
        const std::size_t to = state(parent, transition.region, transition.to);
        if (to != Diagram::terminal)
            latest_[{transition.id, transition.depth, transition.to}] = to;

        auto& edges = diagram_.boxes[parent].regions[transition.region].edges;
        const auto [cause, file, line] = origin_of(transition);
        const auto [entry, is_new] = edges_.try_emplace(
            {parent, transition.region, from, to, cause, file, line}, edges.size());
        if (is_new)
            edges.push_back({from, to, cause, line, transition.waited, transition.waited, 0});
        Diagram::Edge& edge = edges[entry->second];
        edge.shortest = std::min(edge.shortest, transition.waited);
        edge.longest = std::max(edge.longest, transition.waited);
        ++edge.count;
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
        const auto [entry, is_new] = states_.try_emplace({parent, region, name});
        if (is_new) {
            entry->second = add_box(name);
            diagram_.boxes[parent].regions[region].boxes.push_back(entry->second);
        }
        return entry->second;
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
    /// The box of each state, by its parent's box, its region and its name.
    std::map<std::tuple<std::size_t, int, std::string_view>, std::size_t> states_;
    /// Each edge's index in its region, by that region, its two ends and its origin.
    std::map<std::tuple<std::size_t, int, std::size_t, std::size_t, std::string_view,
                        std::string_view, int>,
             std::size_t>
        edges_;
    /// The box of the state of each name and depth that each machine entered last.
    std::map<std::tuple<std::uint64_t, int, std::string_view>, std::size_t> latest_;
};

} // namespace

std::string Diagram::Edge::label() const {
    if (cause.empty())
        return "";
    return fmt::format("{}{} ({}x)", cause_of(cause, shortest, longest),
                       line == 0 ? "" : fmt::format(", line {}", line), count);
}

Diagram::Diagram(const Trace& trace) {
    DiagramBuilder builder{*this};
    for (const Transition& transition : trace.transitions())
        builder.add(transition);
}

} // namespace costate::detail
