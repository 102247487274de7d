#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::debug {

/// Reads each source file once, and again when it has been saved, as for a reload.
class SourceFiles {
public:
    /// Its lines, ready to print. There are none if it cannot be read.
    const std::vector<std::string>& lines_of(std::string_view path);

private:
    struct File {
        std::int64_t written = 0;
        std::vector<std::string> lines;
    };

    std::map<std::string, File, std::less<>> files_;
};

} // namespace costate::detail::debug
