#include "inspect/text.hpp"

#include "base/seconds.hpp"
#include "base/utf8.hpp"
#include "machine/qualified_names.hpp"

#include <fmt/format.h>

namespace costate::detail {

std::string seconds(Duration duration) {
    return fmt::format("{:.3f}", std::chrono::duration<double>{duration}.count());
}

std::string cause_of(std::string_view cause, Duration shortest, Duration longest) {
    if (cause != "after" && cause != "over")
        return std::string{cause};
    const std::string low = exact_seconds(shortest);
    const std::string high = exact_seconds(longest);
    return low == high ? fmt::format("{} {}", cause, low)
                       : fmt::format("{} {} to {}", cause, low.substr(0, low.find(' ')), high);
}

std::string cause_of(const Transition& transition) {
    const std::string cause = cause_of(transition.cause, transition.waited, transition.waited);
    return transition.label.empty() ? cause : cause + ' ' + quoted_label(transition.label);
}

std::string quoted_label(std::string_view label) {
    const std::string text = escaped(label, [](char c) -> std::string {
        if (c == '"' || c == '\\')
            return {'\\', c};
        if (c == '\n')
            return "\\n";
        return c < ' ' || c == '\x7f' ? fmt::format("\\x{:02x}", static_cast<int>(c)) : "";
    });
    return fmt::format("\"{}\"", text);
}

std::string_view file_name_of(std::string_view path) noexcept {
    return path.substr(path.find_last_of("/\\") + 1);
}

std::string qualified_name(const Definition* definition) {
    return definition ? qualified_name(definition->name, definition->signature) : "";
}

} // namespace costate::detail
