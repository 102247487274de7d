#pragma once

#include "graph/model/graph.hpp"

#include <vector>

namespace costate::graph {

/// The program's functions in the order of the sources.
std::vector<const Function*> functions_in_order(const Program& program);

/// Its states in that order, each with a name of its own.
std::vector<StateNode> states_of(const Program& program);

} // namespace costate::graph
