#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace costate::detail {

/// The length of the character that `text` starts with, or 0 if that is not valid UTF-8.
/// `text` must not be empty.
inline std::size_t utf8_length(std::string_view text) noexcept {
    const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const unsigned lead = byte(0);
    if (lead < 0x80)
        return 1;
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

inline bool is_utf8(std::string_view text) noexcept {
    for (std::size_t length = 1; length > 0 && !text.empty(); text.remove_prefix(length))
        length = utf8_length(text);
    return text.empty();
}

/// `text` with each byte that is not part of valid UTF-8 replaced by U+FFFD, and each ASCII
/// character replaced by `escape(character)` unless that is empty.
inline std::string escaped(std::string_view text, std::string (*escape)(char)) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        const std::string replacement = length == 1   ? escape(text.front())
                                        : length == 0 ? "\xef\xbf\xbd"
                                                      : "";
        result += replacement.empty() ? text.substr(0, length) : replacement;
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return result;
}

/// The same, with a space for each control character.
inline std::string on_one_line(std::string_view text) {
    return escaped(text, [](char c) -> std::string { return c < ' ' || c == '\x7f' ? " " : ""; });
}

} // namespace costate::detail
