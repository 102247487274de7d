#include "inspect/text.hpp"

#include "machine/qualified_names.hpp"

#include <fmt/format.h>

namespace costate::detail {
namespace {

/// The length of the multi-byte character that `text` starts with, or 0 if it is not valid.
std::size_t utf8_length(std::string_view text) noexcept {
    const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const unsigned lead = byte(0);
    const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text.size() < length)
        return 0;

    char32_t code = lead & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if (byte(i) >> 6 != 2)
            return 0;
        code = code << 6 | (byte(i) & 0x3fU);
    }
    const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least && code <= 0x10ffff && !surrogate ? length : 0;
}

} // namespace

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

std::string escaped(std::string_view text, std::string (*escape)(char)) {
    std::string result;
    while (!text.empty()) {
        const bool ascii = static_cast<unsigned char>(text.front()) < 0x80;
        const std::size_t length = ascii ? 1 : utf8_length(text);
        const std::string replacement = ascii         ? escape(text.front())
                                        : length == 0 ? "\xef\xbf\xbd"
                                                      : "";
        result += replacement.empty() ? text.substr(0, length) : replacement;
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return result;
}

} // namespace costate::detail
