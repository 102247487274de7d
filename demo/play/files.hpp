#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace demo {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// The first `most` bytes of a file. Throws a `UsageError` if it cannot be read.
std::string read_file(const std::string& path, std::size_t most);

/// The bytes of a text file as UTF-8, without a byte order mark. They are UTF-16 if the mark says
/// so. Throws a `UsageError` that names `file` if they then cannot be decoded.
std::string decode_text(std::string_view bytes, std::string_view file);

/// Whether two paths name one regular file, or would once it is written.
bool same_file(const std::string& first, const std::string& second);

/// Throws if `path` cannot be opened for writing. Leaves what is there as it was. Gives the
/// file that its links lead to.
std::filesystem::path check_writable(const std::string& path);

/// Throws if `replace_file` could not write `path`. Leaves what is there as it was.
void check_replaceable(const std::string& path);

/// Writes a new file beside `path` and renames it, so that a write that fails or is cut short
/// leaves the old one whole. A link is followed, and a device or pipe is written directly.
void replace_file(const std::string& path, std::string_view bytes);

/// A file, or a stream such as standard output, that throws when a write fails.
class Output {
public:
    explicit Output(std::string path);
    Output(std::FILE* borrowed, std::string name);

    /// Writes and flushes, so that a play that is cut short leaves all that it had played.
    void write(std::string_view bytes);

private:
    std::string name_;
    File file_;
};

} // namespace demo
