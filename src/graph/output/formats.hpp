#pragma once

#include "graph/model/graph.hpp"

#include <string>

namespace costate::graph {

/// One sorted line for each edge.
std::string as_text(const Graph& graph);

std::string as_mermaid(const Graph& graph);
std::string as_dot(const Graph& graph);

} // namespace costate::graph
