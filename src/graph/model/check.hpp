#pragma once

#include "graph/model/graph.hpp"

#include <string>
#include <vector>

namespace costate::graph {

/// Whether `is_in(name)` is true in `state`.
bool answers_to(const Function& state, const std::string& name);

/// Words that name the state whose name is nearest to `name`, or none if no name is near.
std::string suggestion(const Graph& graph, const std::string& name);

/// A line for each state that nothing reaches, and each `is_in` of a name that no state has.
std::vector<std::string> problems_in(const Graph& graph, const Program& program);

} // namespace costate::graph
