#pragma once

// The graph as boxes inside boxes, which is what both kinds of diagram draw.

#include "graph/model/graph.hpp"

#include <string>
#include <vector>

namespace costate::graph {

struct Arrow {
    /// The ids of two boxes in its region. Empty for the region's start, or its end.
    std::string from;
    std::string to;
    /// Wrapped to a readable width.
    std::vector<std::string> lines;
    bool never_taken = false;
};

struct Box;

/// One machine, or child machine.
struct Region {
    std::vector<Box> boxes;
    std::vector<Arrow> arrows;
};

struct Box {
    enum class Kind { character, state, unreached, unknown };

    Kind kind = Kind::state;
    std::string id;
    /// A character has none if its states are in no class or namespace.
    std::vector<std::string> lines;
    std::vector<Region> regions{};
};

/// A box for each character. A state is drawn under each parent that it can run under.
std::vector<Box> picture_of(const Graph& graph);

} // namespace costate::graph
