#pragma once

// The state diagram of a trace, in no particular notation.

#include <costate/inspect.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail {

struct Diagram {
    /// In place of a box: where a region starts, or finishes.
    static constexpr std::size_t terminal = ~std::size_t{0};

    /// The transitions that one kind of wait caused at one place in the code.
    struct Edge {
        std::size_t from;
        std::size_t to;
        /// Empty for a plain start.
        std::string_view cause;
        /// 0 if the cause is not in the code of `from`.
        int line;
        Duration shortest;
        Duration longest;
        std::size_t count;

        /// The cause, the line and the count, or nothing for a plain start.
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
