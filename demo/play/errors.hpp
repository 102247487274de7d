#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

namespace demo {

/// A mistake in the command line, or in a file that it names. The program exits with 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Why a game cannot be saved or loaded. Whoever catches it adds the name of the file.
class SaveError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Prints a line on standard error, after the program's name.
inline void tell(const std::string& message) {
    std::fprintf(stderr, "costate-demo: %s\n", message.c_str());
}

/// `text` in quotes, cut short and with control characters made visible, fit for a terminal.
inline std::string quote(std::string_view text) {
    constexpr std::size_t longest = 40;
    constexpr std::string_view hex = "0123456789abcdef";
    std::string shown = "'";
    for (const char letter : text.substr(0, longest)) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte >= 0x20 && byte < 0x7f)
            shown += letter;
        else
            shown += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
    return shown + (text.size() > longest ? "...'" : "'");
}

} // namespace demo
