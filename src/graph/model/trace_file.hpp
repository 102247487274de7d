#pragma once

#include <compare>
#include <cstdint>
#include <set>
#include <string>

namespace costate::graph {

/// A transition in the output of `to_chrome_trace`. Its states have their qualified names.
struct Seen {
    std::string from;
    std::string to;
    std::string parent;
    std::string cause;
    std::string label;
    std::string file;
    std::int64_t line = 0;
    bool finished = false;

    std::strong_ordering operator<=>(const Seen&) const = default;
};

/// Adds the transitions in the file `path`. A `Failure` if it is no trace.
void read_trace(const std::string& path, std::set<Seen>& seen);

} // namespace costate::graph
