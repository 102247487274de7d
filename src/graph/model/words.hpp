#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace costate::graph {

/// The parts that are not empty, each once, with `separator` between them.
inline std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (auto part = parts.begin(); part != parts.end(); ++part)
        if (!part->empty() && std::find(parts.begin(), part, *part) == part)
            text.append(text.empty() ? "" : separator).append(*part);
    return text;
}

/// What follows the last `::` outside any brackets.
inline std::string unqualified(std::string_view name) {
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (name[at] == '<' || name[at] == '(')
            ++depth;
        else if (name[at] == '>' || name[at] == ')')
            --depth;
        else if (depth == 0 && name.substr(at).starts_with("::"))
            start = at + 2;
    }
    return std::string{name.substr(start)};
}

} // namespace costate::graph
