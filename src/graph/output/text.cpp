#include "graph/model/words.hpp"
#include "graph/output/formats.hpp"

#include <set>

namespace costate::graph {
namespace {

std::string line_of(const Graph& graph, const Edge& edge) {
    std::string line = edge.is_entry() ? "(" + edge.verb + ")" : graph.states[edge.from].name;
    line += " -> ";
    line += edge.leads_to_state() ? graph.states[edge.to].name
            : edge.to == no_state ? "(end)"
                                  : "(unknown)";
    if (edge.kind == Edge::Kind::exit)
        line += " (exit_to)";
    if (edge.kind == Edge::Kind::child)
        line += edge.region == 0 ? " (child)" : " (region " + std::to_string(edge.region) + ")";

    const std::string words = join({edge.caller ? "in " + edge.caller->name : "", edge.trigger.text,
                                    edge.target.empty() ? "" : "to " + edge.target},
                                   ", ");
    if (!words.empty())
        line += " : " + words;
    return edge.never_taken ? line + " (never taken)" : line;
}

} // namespace

std::string as_text(const Graph& graph) {
    std::set<std::string> lines;
    for (const Edge& edge : graph.edges)
        lines.insert(line_of(graph, edge));
    std::string text;
    for (const std::string& line : lines)
        text += line + '\n';
    return text;
}

} // namespace costate::graph
