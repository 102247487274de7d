#pragma once

#include "graph/program.hpp"

namespace clang {
class ASTContext;
} // namespace clang

namespace costate::graph {

/// Adds the game's functions and variables in one compiled file to `program`.
void read_declarations(clang::ASTContext& context, Program& program);

} // namespace costate::graph
