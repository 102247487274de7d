#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace costate::detail::live {

/// Tells one version of a file from another without reading it. All zero if there is no file.
struct FileStamp {
    bool operator==(const FileStamp&) const = default;

    /// When it was last written, in nanoseconds.
    std::int64_t time = 0;
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
};

FileStamp stamp_of(const std::string& path) noexcept;

/// Nothing if it cannot be read. `last` limits it to that many bytes at the file's end.
std::optional<std::string> read_file(const std::string& path, std::uint64_t last = UINT64_MAX);

} // namespace costate::detail::live
