#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace costate::graph {

/// The parts that are not empty, each once, with `separator` between them.
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// What follows the last `::` outside any brackets.
std::string unqualified(std::string_view name);

} // namespace costate::graph
