#pragma once

#include "graph/model/graph.hpp"

#include <set>
#include <vector>

namespace costate::graph {

/// Which states can run under which, and so what an `exit_to` replaces.
struct Nesting {
    explicit Nesting(const Graph& graph) : edges(graph.states.size()), under(graph.states.size()) {
        for (const Edge& edge : graph.edges) {
            if (edge.from != no_state)
                edges[edge.from].push_back(&edge);
            if (edge.kind == Edge::Kind::child && edge.leads_to_state())
                under[edge.from].insert(edge.to);
        }
        // What one state gains can give its parent another exit.
        for (bool grew = true; grew;) {
            grew = false;
            for (std::set<StateId>& level : under) {
                std::vector<StateId> states(level.begin(), level.end());
                for (std::size_t i = 0; i < states.size(); ++i) {
                    for (const Edge* edge : replacing(states[i])) {
                        if (edge->leads_to_state() && level.insert(edge->to).second) {
                            states.push_back(edge->to);
                            grew = true;
                        }
                    }
                }
            }
        }
    }

    /// The edges that put another state in its place: its transitions, and its children's exits.
    [[nodiscard]] std::vector<const Edge*> replacing(StateId state) const {
        std::vector<const Edge*> found;
        for (const Edge* edge : edges[state])
            if (edge->kind == Edge::Kind::transition)
                found.push_back(edge);
        for (const StateId child : under[state])
            for (const Edge* edge : edges[child])
                if (edge->kind == Edge::Kind::exit)
                    found.push_back(edge);
        return found;
    }

    /// For each state, the edges that its own code makes.
    std::vector<std::vector<const Edge*>> edges;
    /// For each state, its children and their successors.
    std::vector<std::set<StateId>> under;
};

} // namespace costate::graph
