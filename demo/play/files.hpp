#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

namespace demo {

/// The first `most` bytes of a file. Throws a `UsageError` if it cannot be read.
std::string read_file(const std::string& path, std::size_t most);

/// Whether two paths name one regular file, or would once it is written.
bool same_file(const std::string& first, const std::string& second);

/// Throws if `path` cannot be opened for writing. Leaves what is there as it was.
void check_writable(const std::string& path);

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
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    /// Writes and flushes, so that a play that is cut short leaves all that it had played.
    void write(std::string_view bytes);

private:
    std::string name_;
    std::FILE* file_;
    bool owned_;
};

} // namespace demo
