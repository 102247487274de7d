#pragma once

#include "common/action.hpp"

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

/// One line of a script: `<seconds> press|release <action>`.
struct Command {
    std::chrono::nanoseconds at{};
    bool down = true;
    Action action = Action::left;
    std::size_t line = 0;

    friend bool operator==(const Command&, const Command&) = default;
};

/// In order of time, and in the file's order where times are equal.
using Script = std::vector<Command>;

inline constexpr std::size_t largest_script = std::size_t{16} << 20U; ///< In bytes.

/// Throws a `UsageError` that gives `file`, the line and the cause for anything it cannot read.
Script parse_script(std::string_view text, std::string_view file);

/// The same for a file, which may be a pipe. One over `largest_script` is refused.
Script read_script(const std::string& file);

} // namespace demo
