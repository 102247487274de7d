#include "graph/model/nesting.hpp"
#include "graph/model/queries.hpp"
#include "graph/model/words.hpp"

#include <llvm/Support/Path.h>

#include <algorithm>
#include <iterator>

namespace costate::graph {
namespace {

class Matcher {
public:
    explicit Matcher(Graph& graph) : graph_(graph), nesting_(graph) {}

    /// Marks the edges that fit, and gives whether there were any.
    bool mark(const Seen& seen) {
        const std::set<StateId> from = named(seen.from.empty() ? seen.parent : seen.from);
        const std::set<StateId> to = named(seen.to);
        std::vector<Edge*> known;
        std::vector<Edge*> unknown;
        for (Edge& edge : graph_.edges) {
            if (!starts_as(edge, seen, from))
                continue;
            if (edge.to == unknown_state)
                unknown.push_back(&edge);
            else if (edge.to == no_state || to.contains(edge.to))
                known.push_back(&edge);
        }
        narrow(known, seen, from);

        // An unknown target stands beside the states that it is known to be at times.
        if (known.empty())
            narrow(unknown, seen, from);
        else
            std::erase_if(unknown, [&](Edge* edge) { return edge->places != known[0]->places; });
        for (const std::vector<Edge*>& edges : {known, unknown})
            for (Edge* edge : edges)
                edge->never_taken = false;
        return !known.empty() || !unknown.empty();
    }

    [[nodiscard]] std::set<StateId> named(const std::string& name) const {
        std::set<StateId> found;
        // Compilers disagree on the scopes of a lambda.
        const bool is_lambda = unqualified(name) == "lambda";
        for (StateId id = 0; id < graph_.states.size(); ++id) {
            const Function& function = *graph_.states[id].function;
            if (function.run_time_names.contains(name) ||
                (is_lambda && function.plain_name == "lambda"))
                found.insert(id);
        }
        return found;
    }

private:
    [[nodiscard]] bool starts_as(const Edge& edge, const Seen& seen,
                                 const std::set<StateId>& from) const {
        if (seen.to.empty())
            return edge.kind == Edge::Kind::finish && from.contains(edge.from);
        if (seen.cause == "spawn" || seen.cause == "go" || seen.cause == "push")
            return edge.is_entry() && seen.cause == edge.verb;
        if (seen.from.empty() && seen.parent.empty())
            return edge.is_entry();
        if (seen.from.empty())
            return edge.kind == Edge::Kind::child && from.contains(edge.from);
        if (edge.kind == Edge::Kind::transition)
            return from.contains(edge.from);
        // A trace names the parent that an exit ends, not the child that made it.
        return edge.kind == Edge::Kind::exit && std::ranges::any_of(from, [&](StateId id) {
                   return nesting_.under[id].contains(edge.from) ||
                          (id == edge.from && seen.parent.empty());
               });
    }

    /// Tells apart edges between the same states by each clue that fits any of them.
    void narrow(std::vector<Edge*>& edges, const Seen& seen, const std::set<StateId>& from) const {
        const auto keep = [&](auto fits) {
            if (std::ranges::any_of(edges, fits))
                std::erase_if(edges, [&](const Edge* edge) { return !fits(edge); });
        };
        const auto is_there = [&](const Place& place) {
            namespace path = llvm::sys::path;
            return place.line <= seen.line && seen.line <= place.last_line &&
                   path::filename(place.file) == path::filename(seen.file, path::Style::windows);
        };
        if (!edges.empty() && edges.front()->is_entry())
            return;
        // For a child's exit, a trace has the line on which its parent waits.
        bool is_at_wait = false;
        for (const StateId id : from)
            for (const Step& step : graph_.states[id].function->steps)
                is_at_wait = is_at_wait || (step.kind == Step::Kind::await && is_there(step.place));
        keep([&](const Edge* edge) {
            return std::ranges::any_of(edge->places, is_there) ||
                   (edge->kind == Edge::Kind::exit && is_at_wait && !from.contains(edge->from));
        });
        const auto ends_by = [](const Edge* edge, auto part, const std::string& value) {
            return std::ranges::count(edge->trigger.endings, value, part) > 0;
        };
        keep([&](const Edge* edge) {
            return ends_by(edge, &Ending::cause, seen.cause) || ends_by(edge, &Ending::cause, "");
        });
        keep([&](const Edge* edge) { return ends_by(edge, &Ending::label, seen.label); });
        keep([&](const Edge* edge) { return ends_by(edge, &Ending::label, ""); });
    }

    Graph& graph_;
    const Nesting nesting_;
};

} // namespace

std::set<std::string> mark_taken(Graph& graph, const std::set<Seen>& seen) {
    for (Edge& edge : graph.edges)
        edge.never_taken = true;

    Matcher matcher{graph};
    std::set<std::string> warnings;
    std::set<std::string> strangers;
    for (const Seen& each : seen) {
        if (matcher.mark(each))
            continue;
        bool is_of_these_files = true;
        for (const std::string& name : {each.from, each.to, each.parent}) {
            if (!name.empty() && matcher.named(name).empty()) {
                strangers.insert(name);
                is_of_these_files = false;
            }
        }
        const std::string& from = each.from.empty() ? each.parent : each.from;
        if (is_of_these_files)
            warnings.insert("the trace has " + (from.empty() ? "(" + each.cause + ")" : from) +
                            " -> " + (each.to.empty() ? "(end)" : each.to) +
                            ", which is no edge of these files");
    }
    if (!strangers.empty())
        warnings.insert("the trace has states that these files do not: " +
                        join({strangers.begin(), strangers.end()}, ", "));
    return warnings;
}

std::string coverage(const Graph& graph) {
    const auto all = std::ssize(graph.edges);
    const auto taken = std::ranges::count(graph.edges, false, &Edge::never_taken);
    return "covered " + std::to_string(taken) + " of " + std::to_string(all) + " edges (" +
           std::to_string(all == 0 ? 100 : 100 * taken / all) + "%)";
}

} // namespace costate::graph
