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

struct Edge {
    enum class Kind { transition, exit, child, finish, spawn, go, push };

    Kind kind = Kind::transition;
    /// The state that the edge leaves. For an entry, the state whose code makes the call, if any.
    StateId from = no_state;
    StateId to = no_state;
    std::string label{};
    /// The function that makes an entry's call.
    const Function* caller = nullptr;
    /// The source text of an unknown target.
    std::string target{};
    /// From 1 for children that run side by side, and else 0.
    int region = 0;

    /// What a trace may say of it. An empty cause stands for any.
    std::vector<Place> places{};
    std::set<std::string> causes{};
    std::set<std::string> wait_labels{};
    bool never_taken = false;

    [[nodiscard]] bool is_entry() const {
        return kind == Kind::spawn || kind == Kind::go || kind == Kind::push;
    }
    [[nodiscard]] bool leads_to_state() const { return to != no_state && to != unknown_state; }

    /// The word for an entry: `spawn`, `go` or `push`.
    [[nodiscard]] const char* verb() const {
        return kind == Kind::spawn ? "spawn" : kind == Kind::go ? "go" : "push";
    }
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

} // namespace costate::graph
