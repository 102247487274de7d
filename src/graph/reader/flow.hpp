#pragma once

#include "graph/reader/values.hpp"

#include <vector>

namespace costate::graph {

/// Follows control through `code`, and gives each step with the waits and conditions before it.
std::vector<Step> steps_of(const std::vector<const clang::Stmt*>& code,
                           const clang::ASTContext& context, const Spelling& spelling,
                           Values& values);

} // namespace costate::graph
