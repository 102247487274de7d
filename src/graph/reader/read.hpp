#pragma once

#include "graph/program.hpp"

#include <optional>
#include <string>
#include <vector>

namespace costate::graph {

struct Sources {
    std::vector<std::string> files;
    /// The folder of compile_commands.json, or empty.
    std::string build_folder;
    /// What came after `--`, if that was given.
    std::optional<std::vector<std::string>> flags{};
};

/// Compiles each file and adds what it has to `program`. Clang prints its own errors, and a
/// `Failure` follows them.
void read(const Sources& sources, Program& program);

} // namespace costate::graph
