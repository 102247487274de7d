#pragma once

// What `--from`, `--check` and `--taken` do with a graph.

#include "graph/model/graph.hpp"

#include <compare>
#include <cstdint>

namespace costate::graph {

/// Keeps only what the state `name` leads to. A `Failure` if no state or several have that name.
void keep_from(Graph& graph, const std::string& name);

/// A line for each state that nothing reaches, and each `is_in` of a name that no state has.
std::string problems_in(const Graph& graph, const Program& program);

/// A transition in the output of `to_chrome_trace`. Its states have their qualified names.
struct Seen {
    std::string from;
    std::string to;
    std::string parent;
    std::string cause;
    std::string label;
    std::string file;
    std::int64_t line = 0;
    bool finished = false;

    std::strong_ordering operator<=>(const Seen&) const = default;
};

/// Adds the transitions in the file `path`. A `Failure` if it is no trace.
void read_trace(const std::string& path, std::set<Seen>& seen);

/// Sets `never_taken` in each edge that no transition of `seen` fits. Gives warnings of the
/// transitions that fit no edge.
std::set<std::string> mark_taken(Graph& graph, const std::set<Seen>& seen);

/// A sentence with the share of the edges that were taken.
std::string coverage(const Graph& graph);

} // namespace costate::graph
