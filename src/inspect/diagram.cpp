#include "inspect/diagram.hpp"

#include "base/utf8.hpp"
#include "diagram/mermaid.hpp"
#include "inspect/text.hpp"
#include "machine/tree.hpp"

#include <algorithm>
#include <compare>
#include <map>
#include <set>
#include <tuple>

namespace costate::detail {
namespace {

/// Deeper states are left out, which bounds the recursion of the writers.
constexpr int deepest_drawn = 32;

/// In place of a box: where a region starts, or finishes.
constexpr std::size_t terminal = ~std::size_t{0};

/// A push or a `Resumable` freezes the state that an edge leaves, or goes back to one.
enum class EdgeKind : std::uint8_t { replaces, interrupts, resumes };

/// What tells an edge from the others of its region: one kind of wait at one place in the code.
struct Route {
    std::size_t from;
    std::size_t to;
    EdgeKind kind;
    std::string_view label;
    /// Empty for a plain start.
    std::string_view cause{};
    /// Empty and 0 if the cause is not in the code of `from`.
    std::string_view file{};
    int line = 0;

    std::strong_ordering operator<=>(const Route&) const = default;
};

/// The transitions that took one route.
struct Edge : Route {
    Duration shortest;
    Duration longest;
    std::size_t count = 0;
};

std::string id_of(std::size_t box) {
    return box == terminal ? "" : fmt::format("s{}", box);
}

diagram::Lines lines_of(std::string_view name) {
    return {escaped(name, [](char) { return std::string{}; })};
}

/// It shows the cause, the label, the line and the count. A plain start has no text.
diagram::Arrow arrow_of(const Edge& edge) {
    diagram::Arrow arrow{id_of(edge.from), id_of(edge.to), lines_of(edge.label)};
    arrow.prefix =
        cause_of(edge.cause, edge.shortest, edge.longest) + (edge.label.empty() ? "" : " ");
    arrow.suffix = edge.line != 0 ? fmt::format(", line {}", edge.line) : "";
    arrow.is_interruption = edge.kind != EdgeKind::replaces;
    const bool has_cause = !arrow.prefix.empty() || !arrow.suffix.empty();
    if (arrow.is_interruption)
        arrow.suffix += fmt::format("{}{}", has_cause ? ", " : "",
                                    edge.kind == EdgeKind::interrupts ? "interrupts" : "resumes");
    if (has_cause || arrow.is_interruption)
        arrow.suffix += fmt::format(" ({}x)", edge.count);
    return arrow;
}

std::string_view without_number(std::string_view name) noexcept {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last == std::string_view::npos ? name : name.substr(0, last + 1);
}

bool is_cancelled(const Transition& transition) noexcept {
    return transition.to.empty() && !transition.finished;
}

/// The last `count` parts of a qualified name.
std::string_view tail_of(std::string_view name, int count) noexcept {
    std::size_t start = name.size();
    for (; count > 0 && start != std::string_view::npos; --count)
        start = name.substr(0, start).rfind("::");
    return start == std::string_view::npos ? name : name.substr(start + 2);
}

/// The shortest tail of the state's qualified name that no other of `namesakes` has. Overloads and
/// lambdas have no such tail, so they get their place in the code. `namesakes` includes `state`.
std::string distinct_name(const Definition* state, const std::set<const Definition*>& namesakes) {
    const std::string name = qualified_name(state);
    for (int count = 1;; ++count) {
        const std::string_view tail = tail_of(name, count);
        if (std::ranges::none_of(namesakes, [&](const Definition* other) {
                return other != state && tail_of(qualified_name(other), count) == tail;
            }))
            return std::string{tail};
        if (count > 1 && tail_of(name, count - 1) == name) {
            return fmt::format("{} ({}:{})", tail_of(name, 1), file_name_of(state->file),
                               state->line);
        }
    }
}

class DiagramBuilder {
public:
    diagram::Picture draw(const std::deque<Transition>& transitions) {
        for (std::size_t index = 0; index < transitions.size(); ++index) {
            const Transition& transition = transitions[index];
            // That a state was cancelled shows in its parent's edge.
            if (is_cancelled(transition) || transition.depth > deepest_drawn)
                continue;
            const auto [parent, from, to, interrupted] = transition.definitions;
            if (!interrupted || (from && to)) {
                add_edge(transition, from, to, EdgeKind::replaces);
            } else if (!from) {
                add_edge(transition, interrupted, to, EdgeKind::interrupts);
            } else {
                const bool is_last = index + 1 == transitions.size();
                if (add_way_back(transition, is_last ? nullptr : &transitions[index + 1]))
                    ++index;
            }
        }
        name_states();
        return drawn(tops_);
    }

private:
    /// Its maps give the places in `boxes_` of its states, and in `edges` of its routes.
    struct Region {
        std::vector<std::size_t> boxes;
        std::vector<Edge> edges;
        std::map<const Definition*, std::size_t> states;
        std::map<Route, std::size_t> routes;
    };

    /// A machine or a state. Boxes refer to each other by their places in `boxes_`.
    struct Box {
        std::string name;
        std::size_t machine;
        /// Null for a machine.
        const Definition* function = nullptr;
        std::map<int, Region> regions{};
    };

    /// An interruption has finished. Observers are not told of a thaw, so a `Resumable` is taken to
    /// go on unless `next` ends it or interrupts it again. Returns whether the edge stands for
    /// `next` too.
    bool add_way_back(const Transition& finish, const Transition* next) {
        const Definitions& states = finish.definitions;
        const bool follows =
            finish.depth > 0 && next && next->id == finish.id && next->at == finish.at;
        if (follows && next->from.empty() && next->definitions.interrupted == states.interrupted) {
            add_edge(finish, states.from, next->definitions.to, EdgeKind::replaces);
            return true;
        }
        if (follows && is_cancelled(*next) && next->depth >= finish.depth && next->cause == "stop")
            add_edge(finish, states.from, nullptr, EdgeKind::replaces);
        else
            add_edge(finish, states.from, states.interrupted, EdgeKind::resumes);
        return false;
    }

    void add_edge(const Transition& transition, const Definition* left, const Definition* entered,
                  EdgeKind kind) {
        const std::size_t parent = parent_of(transition, machine(transition.machine));
        Route route{state(parent, transition.region, left),
                    state(parent, transition.region, entered), kind,
                    without_number(transition.label)};
        if (entered)
            latest_[{transition.id, transition.depth, entered}] = route.to;
        const bool is_start = transition.from.empty();
        if (!is_start || (transition.cause != "at once" && transition.cause != "spawn"))
            route.cause = transition.cause;
        if (!is_start && transition.cause != "go") {
            route.file = transition.file;
            route.line = transition.line;
        }

        Region& region = boxes_[parent].regions[transition.region];
        const auto [entry, is_new] = region.routes.try_emplace(route, region.edges.size());
        if (is_new)
            region.edges.push_back({route, transition.waited, transition.waited});
        Edge& edge = region.edges[entry->second];
        // A label keeps its number for as long as all its transitions agree on it.
        edge.label = is_new || edge.label == transition.label ? transition.label : route.label;
        edge.shortest = std::min(edge.shortest, transition.waited);
        edge.longest = std::max(edge.longest, transition.waited);
        ++edge.count;
    }

    std::size_t machine(std::string_view name) {
        const auto [entry, is_new] = machines_.try_emplace(without_number(name), boxes_.size());
        if (is_new) {
            tops_.push_back(entry->second);
            boxes_.push_back({std::string{name}, entry->second});
        } else if (boxes_[entry->second].name != name) {
            boxes_[entry->second].name = entry->first;
        }
        return entry->second;
    }

    std::size_t state(std::size_t parent, int number, const Definition* function) {
        if (!function)
            return terminal;
        Region& region = boxes_[parent].regions[number];
        const auto [entry, is_new] = region.states.try_emplace(function, boxes_.size());
        if (is_new) {
            region.boxes.push_back(entry->second);
            boxes_.push_back(
                {std::string{plain_name(function->name)}, boxes_[parent].machine, function});
        }
        return entry->second;
    }

    std::size_t parent_of(const Transition& transition, std::size_t top) {
        if (transition.depth == 0)
            return top;
        // A parent that was entered before the trace began is taken for a top state.
        const Definition* parent = transition.definitions.parent;
        const auto known = latest_.find({transition.id, transition.depth - 1, parent});
        return known != latest_.end() ? known->second : state(top, 0, parent);
    }

    /// Qualifies the names that different states of one machine share.
    void name_states() {
        std::map<std::pair<std::size_t, std::string>, std::set<const Definition*>> namesakes;
        for (const Box& box : boxes_)
            if (box.function)
                namesakes[{box.machine, box.name}].insert(box.function);
        for (Box& box : boxes_)
            if (const auto& all = namesakes[{box.machine, box.name}];
                box.function && all.size() > 1)
                box.name = distinct_name(box.function, all);
    }

    [[nodiscard]] std::vector<diagram::Box> drawn(const std::vector<std::size_t>& indices) const {
        std::vector<diagram::Box> boxes;
        for (const std::size_t index : indices) {
            boxes.push_back({id_of(index), lines_of(boxes_[index].name)});
            for (const auto& [number, region] : boxes_[index].regions) {
                auto& regions = boxes.back().regions;
                regions.push_back({fmt::format("s{}_{}", index, static_cast<unsigned>(number)),
                                   drawn(region.boxes)});
                for (const Edge& edge : region.edges)
                    regions.back().arrows.push_back(arrow_of(edge));
            }
        }
        return boxes;
    }

    std::deque<Box> boxes_;
    std::vector<std::size_t> tops_;
    std::map<std::string_view, std::size_t> machines_;
    /// The box of the state of each function and depth that each machine entered last.
    std::map<std::tuple<std::uint64_t, int, const Definition*>, std::size_t> latest_;
};

} // namespace

diagram::Picture picture_of(const Trace& trace) {
    return DiagramBuilder{}.draw(trace.transitions());
}

} // namespace costate::detail

std::string costate::to_mermaid(const Trace& trace) {
    return diagram::mermaid_of(detail::picture_of(trace), diagram::Escape::punctuation);
}
