#include "diagram/mermaid.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace costate::diagram {
namespace {

/// Mermaid reads "direction TB" as a command even inside quotes.
bool ends_with_direction(std::string_view text) noexcept {
    constexpr std::string_view word = "direction";
    return text.size() >= word.size() &&
           std::ranges::equal(text.substr(text.size() - word.size()), word, [](char c, char lower) {
               return c == lower || c == lower - 'a' + 'A';
           });
}

bool is_alphanumeric(char c) noexcept {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

bool needs_escape(Escape escape, std::string_view line, std::size_t at) noexcept {
    const char c = line[at];
    const char before = at > 0 ? line[at - 1] : ' ';
    const char after = at + 1 < line.size() ? line[at + 1] : ' ';
    if (c == ' ')
        return ends_with_direction(line.substr(0, at));
    // Mermaid reads "_a_" as Markdown.
    if (escape == Escape::punctuation)
        return c == '_' ? before == ' ' || after == ' ' : !is_alphanumeric(c);
    return std::string_view{"\"#$%&*:;<>\\`{}~"}.find(c) != std::string_view::npos || c < ' ' ||
           (c == '_' && !(is_alphanumeric(before) && is_alphanumeric(after))) ||
           (c == '(' && before == ']') || (c == '[' && before == '[') ||
           (at == 0 && (c == '-' || c == '+')) || (c == '.' && after == ' ');
}

struct MermaidWriter {
    Escape escape;
    std::string out = "stateDiagram-v2\n";

    [[nodiscard]] std::string text_of(const Lines& lines) const {
        std::string text;
        for (const std::string_view line : lines) {
            text += text.empty() ? "" : "<br>";
            for (std::size_t at = 0; at < line.size(); ++at) {
                const auto code = static_cast<unsigned char>(line[at]);
                if (code < 0x80 && needs_escape(escape, line, at))
                    text += '#' + std::to_string(code) + ';';
                else
                    text += line[at];
            }
        }
        return text;
    }

    void write(const Region& region, const std::string& indent) {
        for (const Box& box : region.boxes)
            write(box, indent);
        for (const Arrow& arrow : region.arrows) {
            const std::string text = arrow.prefix + text_of(arrow.lines) + arrow.suffix;
            out += indent + (arrow.from.empty() ? "[*]" : arrow.from) + " --> " +
                   (arrow.to.empty() ? "[*]" : arrow.to);
            out += text.empty() ? "\n" : " : " + text + "\n";
        }
    }

    void write(const Box& box, const std::string& indent) {
        if (box.lines.empty())
            return write(box.regions.front(), indent);
        out += indent + "state \"" + text_of(box.lines) + "\" as " + box.id;
        out += box.regions.empty() ? "\n" : " {\n";
        for (const Region& region : box.regions) {
            write(region, indent + "    ");
            out += indent + (&region == &box.regions.back() ? "}\n" : "    --\n");
        }
    }
};

} // namespace

std::string mermaid_of(const Picture& picture, Escape escape) {
    MermaidWriter writer{escape};
    for (const Box& machine : picture)
        writer.write(machine, "    ");
    return std::move(writer.out);
}

} // namespace costate::diagram
