#include "diagram/mermaid.hpp"

#include "inspect/diagram.hpp"

namespace costate {

std::string to_mermaid(const Trace& trace) {
    return diagram::mermaid_of(detail::picture_of(trace), [](std::string_view name,
                                                             std::size_t at) {
        const char c = name[at];
        // Mermaid reads "_a_" as Markdown.
        if (c == '_')
            return at == 0 || at + 1 == name.size() || name[at - 1] == ' ' || name[at + 1] == ' ';
        return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != ' ';
    });
}

} // namespace costate
