#include <costate/detail/debug/source_files.hpp>

#include "base/utf8.hpp"

#include <fstream>

namespace costate::detail::debug {

const std::vector<std::string>& SourceFiles::lines_of(std::string_view path) {
    if (const auto known = files_.find(path); known != files_.end())
        return known->second;
    std::vector<std::string>& lines = files_[std::string{path}];
    std::ifstream file{std::string{path}};
    for (std::string line; std::getline(file, line);) {
        for (std::size_t tab = 0; (tab = line.find('\t', tab)) != std::string::npos;)
            line.replace(tab, 1, 4 - (tab % 4), ' ');
        lines.push_back(on_one_line(line));
    }
    return lines;
}

} // namespace costate::detail::debug
