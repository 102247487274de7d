#pragma once

#include "diagram/picture.hpp"
#include "graph/model/graph.hpp"

#include <string>

namespace costate::graph {

/// A box for each character, which has no lines if its states are in no class or namespace. A state
/// is drawn under each parent that it can run under.
diagram::Picture picture_of(const Graph& graph);

/// One sorted line for each edge.
std::string as_text(const Graph& graph);

std::string as_dot(const diagram::Picture& characters);

} // namespace costate::graph
