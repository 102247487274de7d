#pragma once

// The state diagram of a trace, in no particular notation.

#include <costate/inspect.hpp>

#include <cstddef>
#include <cstdint>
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
        /// A push or a `Resumable` freezes `from`, or goes back to `to`.
        enum class Kind : std::uint8_t { replaces, interrupts, resumes };

        std::size_t from;
        std::size_t to;
        Kind kind;
        /// Empty for a plain start.
        std::string_view cause;
        std::string_view label;
        /// 0 if the cause is not in the code of `from`.
        int line;
        Duration shortest;
        Duration longest;
        std::size_t count;

        /// The cause, the label as `escape` writes it, the line and the count. The rest needs no
        /// escapes. A plain start has no text.
        [[nodiscard]] std::string text(std::string (*escape)(std::string_view)) const;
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
