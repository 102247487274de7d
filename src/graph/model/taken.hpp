#pragma once

#include "graph/model/graph.hpp"
#include "graph/model/trace_file.hpp"

#include <set>
#include <string>

namespace costate::graph {

/// Sets `never_taken` in each edge that no transition of `seen` fits. Gives warnings of the
/// transitions that fit no edge.
std::set<std::string> mark_taken(Graph& graph, const std::set<Seen>& seen);

/// A sentence with the share of the edges that were taken.
std::string coverage(const Graph& graph);

} // namespace costate::graph
