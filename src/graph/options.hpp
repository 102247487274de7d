#pragma once

#include "graph/reader/read.hpp"

#include <optional>
#include <string>
#include <vector>

namespace costate::graph {

enum class Format { mermaid, dot, text };

struct Options {
    Sources sources;
    /// Empty if only `--check` is wanted.
    std::optional<Format> format;
    std::optional<std::string> from;
    std::vector<std::string> traces;
    bool check = false;
    /// "-" is the standard output.
    std::string output;
};

/// Bad options are a `Failure`. `--help` and `--version` print and end the program.
Options parse_options(int argc, const char* const* argv);

} // namespace costate::graph
