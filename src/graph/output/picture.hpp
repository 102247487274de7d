#pragma once

#include "diagram/picture.hpp"
#include "graph/model/graph.hpp"

namespace costate::graph {

using diagram::Arrow;
using diagram::Box;
using diagram::Region;

/// A box for each character, which has no lines if its states are in no class or namespace. A state
/// is drawn under each parent that it can run under.
diagram::Picture picture_of(const Graph& graph);

} // namespace costate::graph
