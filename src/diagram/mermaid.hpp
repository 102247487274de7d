#pragma once

#include "diagram/picture.hpp"

namespace costate::diagram {

/// Which ASCII characters are written as their numbers: nearly all that are not letters or digits,
/// or only those that Mermaid would take for something but text.
enum class Escape { punctuation, markup };

std::string mermaid_of(const Picture& picture, Escape escape);

} // namespace costate::diagram
