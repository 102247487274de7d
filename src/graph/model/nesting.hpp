#pragma once

#include "graph/model/graph.hpp"

#include <set>
#include <vector>

namespace costate::graph {

/// Which states can run under which, and so what an `exit_to` replaces.
class Nesting {
public:
    explicit Nesting(const Graph& graph);

    /// The edges that a state's own code makes.
    [[nodiscard]] const std::vector<const Edge*>& edges_of(StateId state) const {
        return edges_[state];
    }

    /// Its children and their successors.
    [[nodiscard]] const std::set<StateId>& under(StateId state) const { return under_[state]; }

    /// The edges that put another state in its place: its transitions, and its children's exits.
    [[nodiscard]] std::vector<const Edge*> replacing(StateId state) const;

private:
    std::vector<std::vector<const Edge*>> edges_;
    std::vector<std::set<StateId>> under_;
};

} // namespace costate::graph
