#include "inspect/diagram.hpp"
#include "inspect/text.hpp"

#include <algorithm>

namespace costate {
namespace {

using detail::Diagram;

bool ends_with_direction(std::string_view text) noexcept {
    constexpr std::string_view word = "direction";
    return text.size() >= word.size() &&
           std::ranges::equal(text.substr(text.size() - word.size()), word, [](char c, char lower) {
               return c == lower || c == lower - 'a' + 'A';
           });
}

std::string mermaid_text(std::string_view name) {
    std::string text = detail::escaped(name, [](char c) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                           (c >= '0' && c <= '9') || c == ' ' || c == '_';
        return plain ? std::string{} : fmt::format("#{};", static_cast<int>(c));
    });
    // Mermaid reads "direction TB" as a command even inside quotes, and "_a_" as Markdown.
    std::string safe;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool outer =
            i == 0 || i + 1 == text.size() || text[i - 1] == ' ' || text[i + 1] == ' ';
        const bool command =
            text[i] == ' ' && ends_with_direction(std::string_view{text}.substr(0, i));
        if (command || (text[i] == '_' && outer))
            safe += fmt::format("#{};", static_cast<int>(text[i]));
        else
            safe += text[i];
    }
    return safe;
}

std::string mermaid_id(std::size_t box) {
    return box == Diagram::terminal ? "[*]" : fmt::format("s{}", box);
}

void write_mermaid(const Diagram& diagram, std::size_t index, const std::string& indent,
                   std::string& out) {
    const Diagram::Box& box = diagram.boxes[index];
    out += fmt::format("{}state \"{}\" as {}{}\n", indent, mermaid_text(box.name),
                       mermaid_id(index), box.regions.empty() ? "" : " {");
    if (box.regions.empty())
        return;

    const std::string inner = indent + "    ";
    for (const auto& [number, region] : box.regions) {
        if (number != box.regions.begin()->first)
            out += inner + "--\n";
        for (const std::size_t child : region.boxes)
            write_mermaid(diagram, child, inner, out);
        for (const Diagram::Edge& edge : region.edges) {
            const std::string text = edge.text(mermaid_text);
            out += fmt::format("{}{} --> {}{}{}\n", inner, mermaid_id(edge.from),
                               mermaid_id(edge.to), text.empty() ? "" : " : ", text);
        }
    }
    out += indent + "}\n";
}

} // namespace

std::string to_mermaid(const Trace& trace) {
    const Diagram diagram{trace};
    std::string out = "stateDiagram-v2\n";
    for (const std::size_t machine : diagram.machines)
        write_mermaid(diagram, machine, "    ", out);
    return out;
}

} // namespace costate
