#pragma once

#include "graph/model/graph.hpp"

#include <string>

namespace costate::graph {

/// Sets `reached` in each state that some entry leads to. Once an unknown target is reached, so is
/// each state that the game stores or hands on, since the target may be that one.
void mark_reached(Graph& graph, const Program& program);

/// Keeps only what the state `name` leads to. A `Failure` if no state or several have that name.
void keep_from(Graph& graph, const std::string& name);

} // namespace costate::graph
