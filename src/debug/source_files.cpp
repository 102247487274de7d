#include <costate/detail/debug/source_files.hpp>

#include "base/utf8.hpp"

#include <filesystem>
#include <fstream>

namespace costate::detail::debug {

const std::vector<std::string>& SourceFiles::lines_of(std::string_view path) {
    std::error_code ignored;
    const auto written = static_cast<std::int64_t>(
        std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
    if (const auto known = files_.find(path);
        known != files_.end() && known->second.written == written)
        return known->second.lines;
    std::vector<std::string>& lines = (files_[std::string{path}] = {written, {}}).lines;
    std::ifstream file{std::string{path}};
    for (std::string line; std::getline(file, line);) {
        for (std::size_t tab = 0; (tab = line.find('\t', tab)) != std::string::npos;)
            line.replace(tab, 1, 4 - (tab % 4), ' ');
        lines.push_back(on_one_line(line));
    }
    return lines;
}

} // namespace costate::detail::debug
