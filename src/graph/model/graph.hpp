#pragma once

#include "graph/program.hpp"

#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace costate::graph {

/// An index into `Graph::states`, or one of the two that follow.
using StateId = std::size_t;
constexpr StateId no_state = static_cast<StateId>(-1);
constexpr StateId unknown_state = static_cast<StateId>(-2);

/// One way in which a wait can end.
struct Ending {
    std::string text;
    /// As in `Value`. An empty cause stands for any.
    std::string cause{};
    std::string label{};
};

/// When an edge is taken.
struct Trigger {
    std::string text{};
    /// Empty if it follows only waits that never end.
    std::vector<Ending> endings{};
};

struct Edge {
    enum class Kind { transition, exit, child, finish, entry };

    Kind kind = Kind::transition;
    /// The state that the edge leaves. For an entry, the state whose code makes the call, if any.
    StateId from = no_state;
    StateId to = no_state;
    Trigger trigger{};
    /// The function that makes an entry's call, and which of `spawn`, `go` and `push` that is.
    const Function* caller = nullptr;
    std::string verb{};
    /// The source text of an unknown target.
    std::string target{};
    /// From 1 for children that run side by side, and else 0.
    int region = 0;

    /// Where a trace may say that it is.
    std::vector<Place> places{};
    bool never_taken = false;

    [[nodiscard]] bool is_entry() const { return kind == Kind::entry; }
    [[nodiscard]] bool leads_to_state() const { return to != no_state && to != unknown_state; }
};

struct StateNode {
    const Function* function = nullptr;
    /// Qualified, and unlike any other's.
    std::string name{};
    bool reached = false;
    /// False for what `--from` leaves out.
    bool shown = true;
};

/// It points into the `Program` that it was made from.
struct Graph {
    /// Both are in the order of the sources.
    std::vector<StateNode> states;
    std::vector<Edge> edges;
    /// The state given to `--from`.
    StateId root = no_state;
    /// States and tasks that are used, but whose code is in none of the files.
    std::set<std::string> undefined;
};

Graph graph_of(const Program& program);

/// Adds all that `states` lead to. With `no_state` among them, that includes every entry.
void spread(const Graph& graph, std::set<StateId>& states);

/// Sets `reached` in each state that some entry leads to. Once an unknown target is reached, so is
/// each state that the game stores or hands on, since the target may be that one.
void mark_reached(Graph& graph, const Program& program);

} // namespace costate::graph
