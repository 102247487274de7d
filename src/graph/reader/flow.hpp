#pragma once

#include "graph/reader/values.hpp"

#include <vector>

namespace costate::graph {

/// Follows control through `code`, and gives each step with the waits and conditions before it.
std::vector<Step> steps_of(Unit& unit, llvm::ArrayRef<const clang::Stmt*> code);

} // namespace costate::graph
