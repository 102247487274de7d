#include "live/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>

namespace costate::detail::live {

FileStamp stamp_of(const std::string& path) noexcept {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0)
        return {};
    return {(std::int64_t{status.st_mtim.tv_sec} * 1'000'000'000) + status.st_mtim.tv_nsec,
            static_cast<std::uint64_t>(status.st_size), status.st_ino};
}

std::optional<std::string> read_file(const std::string& path, std::uint64_t last) {
    std::ifstream file{path, std::ios::binary | std::ios::ate};
    const std::streamoff size = file.tellg();
    if (size < 0)
        return std::nullopt;
    const auto count =
        static_cast<std::streamsize>(std::min(static_cast<std::uint64_t>(size), last));
    std::string bytes(static_cast<std::size_t>(count), '\0');
    file.seekg(size - count).read(bytes.data(), count);
    bytes.resize(static_cast<std::size_t>(file.gcount()));
    return bytes;
}

} // namespace costate::detail::live
