#pragma once

#include "diagram/picture.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace costate::diagram {

/// Whether to write the ASCII character at `at` as its number.
using NeedsEscape = bool (*)(std::string_view line, std::size_t at);

/// Whatever `needs_escape` says, a space after "direction" is escaped.
std::string mermaid_of(const Picture& picture, NeedsEscape needs_escape);

} // namespace costate::diagram
