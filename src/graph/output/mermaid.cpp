#include "diagram/mermaid.hpp"

#include "graph/output/formats.hpp"
#include "graph/output/picture.hpp"

#include <llvm/ADT/StringExtras.h>

namespace costate::graph {
namespace {

/// Whether Mermaid, or its Markdown, would take the character at `at` for something but text.
bool is_markup(std::string_view line, std::size_t at) {
    const char c = line[at];
    const char before = at > 0 ? line[at - 1] : ' ';
    const char after = at + 1 < line.size() ? line[at + 1] : ' ';
    return std::string_view{"\"#$%&*:;<>\\`{}~"}.find(c) != std::string_view::npos || c < ' ' ||
           (c == '_' && !(llvm::isAlnum(before) && llvm::isAlnum(after))) ||
           (c == '(' && before == ']') || (c == '[' && before == '[') ||
           (at == 0 && (c == '-' || c == '+')) || (c == '.' && after == ' ');
}

} // namespace

std::string as_mermaid(const Graph& graph) {
    return diagram::mermaid_of(picture_of(graph), is_markup);
}

} // namespace costate::graph
