#pragma once

// The state diagram of a trace, in no particular notation.

#include <costate/inspect.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace costate::detail {

struct Diagram {
    /// In place of a box: where a region starts, or finishes.
    static constexpr std::size_t terminal = ~std::size_t{0};

    struct Edge {
        std::size_t from;
        std::size_t to;
        std::string cause;
        std::size_t count;

        /// The cause and the count, or nothing for a plain start.
        [[nodiscard]] std::string label() const;
    };

    /// States that take turns, and the edges between them.
    struct Region {
        std::vector<std::size_t> boxes;
        std::vector<Edge> edges;
    };

    /// A machine or a state.
    struct Box {
        std::string name;
        std::map<int, Region> regions;
    };

    explicit Diagram(const Trace& trace);

    std::vector<Box> boxes;
    std::vector<std::size_t> machines;
};

} // namespace costate::detail
