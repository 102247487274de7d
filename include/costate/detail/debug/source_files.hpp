#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::debug {

/// Reads each source file once.
class SourceFiles {
public:
    /// Its lines, ready to print. There are none if it cannot be read.
    const std::vector<std::string>& lines_of(std::string_view path);

private:
    std::map<std::string, std::vector<std::string>, std::less<>> files_;
};

} // namespace costate::detail::debug
