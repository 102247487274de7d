#include "graph/output/formats.hpp"
#include "graph/output/picture.hpp"

#include <llvm/ADT/StringExtras.h>

#include <string_view>

namespace costate::graph {
namespace {

/// Whether Mermaid, or its Markdown, would take the character at `at` for something but text.
bool is_markup(std::string_view line, std::size_t at) {
    const char c = line[at];
    const char before = at > 0 ? line[at - 1] : ' ';
    const char after = at + 1 < line.size() ? line[at + 1] : ' ';
    return std::string_view{"\"#$%&*:;<>\\`{}~"}.find(c) != std::string_view::npos ||
           (c >= 0 && c < ' ') || (c == '_' && !(llvm::isAlnum(before) && llvm::isAlnum(after))) ||
           (c == '(' && before == ']') || (c == '[' && before == '[') ||
           (at == 0 && (c == '-' || c == '+')) || (c == '.' && after == ' ') ||
           (c == ' ' && llvm::StringRef{line.substr(0, at)}.ends_with_insensitive("direction"));
}

std::string mermaid_text(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += text.empty() ? "" : "<br>";
        for (std::size_t at = 0; at < line.size(); ++at)
            text += is_markup(line, at) ? "#" + std::to_string(int{line[at]}) + ";"
                                        : std::string{line[at]};
    }
    return text;
}

void write_mermaid(const Box& box, const std::string& indent, std::string& out);

void write_mermaid(const Region& region, const std::string& indent, std::string& out) {
    for (const Box& box : region.boxes)
        write_mermaid(box, indent, out);
    for (Arrow arrow : region.arrows) {
        if (arrow.never_taken)
            arrow.lines.emplace_back("(never taken)");
        out += indent + (arrow.from.empty() ? "[*]" : arrow.from) + " --> " +
               (arrow.to.empty() ? "[*]" : arrow.to);
        out += arrow.lines.empty() ? "\n" : " : " + mermaid_text(arrow.lines) + "\n";
    }
}

void write_mermaid(const Box& box, const std::string& indent, std::string& out) {
    if (box.lines.empty())
        return write_mermaid(box.regions.front(), indent, out);
    out += indent + "state \"" + mermaid_text(box.lines) + "\" as " + box.id;
    out += box.regions.empty() ? "\n" : " {\n";
    for (const Region& region : box.regions) {
        write_mermaid(region, indent + "    ", out);
        out += indent + (&region == &box.regions.back() ? "}\n" : "    --\n");
    }
}

} // namespace

std::string as_mermaid(const Graph& graph) {
    std::string out = "stateDiagram-v2\n";
    for (const Box& character : picture_of(graph))
        write_mermaid(character, "    ", out);
    return out;
}

} // namespace costate::graph
