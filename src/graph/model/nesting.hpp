#pragma once

#include "graph/model/graph.hpp"

#include <set>
#include <vector>

namespace costate::graph {

/// Which states can run under which, and so what an `exit_to` replaces.
class Nesting {
public:
    explicit Nesting(const Graph& graph)
        : edges_(graph.states.size()), under_(graph.states.size()) {
        for (const Edge& edge : graph.edges) {
            if (edge.from != no_state)
                edges_[edge.from].push_back(&edge);
            if (edge.kind == Edge::Kind::child && edge.leads_to_state())
                under_[edge.from].insert(edge.to);
        }
        // What one state gains can give its parent another exit.
        for (bool grew = true; grew;) {
            grew = false;
            for (std::set<StateId>& level : under_) {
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

    /// The edges that a state's own code makes.
    [[nodiscard]] const std::vector<const Edge*>& edges_of(StateId state) const {
        return edges_[state];
    }

    /// Its children and their successors.
    [[nodiscard]] const std::set<StateId>& under(StateId state) const { return under_[state]; }

    /// The edges that put another state in its place: its transitions, and its children's exits.
    [[nodiscard]] std::vector<const Edge*> replacing(StateId state) const {
        std::vector<const Edge*> found;
        for (const Edge* edge : edges_[state])
            if (edge->kind == Edge::Kind::transition)
                found.push_back(edge);
        for (const StateId child : under_[state])
            for (const Edge* edge : edges_[child])
                if (edge->kind == Edge::Kind::exit)
                    found.push_back(edge);
        return found;
    }

private:
    std::vector<std::vector<const Edge*>> edges_;
    std::vector<std::set<StateId>> under_;
};

} // namespace costate::graph
