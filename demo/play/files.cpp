#include "play/files.hpp"

#include "play/errors.hpp"

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace demo {
namespace {

namespace fs = std::filesystem;

std::string reason(int code) {
    return std::generic_category().message(code);
}

[[noreturn]] void cannot_write(const std::string& name) {
    const int code = errno;
    throw std::runtime_error("cannot write " + name + ": " + reason(code));
}

std::FILE* open_to_write(const std::string& path, const char* mode) {
    std::FILE* file = std::fopen(path.c_str(), mode);
    if (file == nullptr)
        cannot_write(path);
    return file;
}

} // namespace

std::string read_file(const std::string& path, std::size_t most) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    int code = errno;
    if (file != nullptr) {
        std::string text;
        std::array<char, 16384> block{};
        while (text.size() < most && std::feof(file) == 0 && std::ferror(file) == 0)
            text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
        code = errno;
        const bool failed = std::ferror(file) != 0;
        std::fclose(file);
        if (!failed)
            return text.substr(0, most);
    }
    throw UsageError("cannot read " + path + ": " + reason(code));
}

bool same_file(const std::string& first, const std::string& second) {
    std::error_code ignored;
    if (fs::exists(first, ignored))
        return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
    const fs::path place = fs::weakly_canonical(fs::absolute(first, ignored), ignored);
    return !place.empty() && place == fs::weakly_canonical(fs::absolute(second, ignored), ignored);
}

void check_writable(const std::string& path) {
    std::error_code ignored;
    // Opening and closing a named pipe would tell its reader that we have finished.
    if (fs::is_fifo(path, ignored))
        return;
    const bool is_new = fs::symlink_status(path, ignored).type() == fs::file_type::not_found;
    std::fclose(open_to_write(path, "ab"));
    if (is_new)
        fs::remove(path, ignored);
}

Output::Output(std::string path)
    : name_(std::move(path)), file_(open_to_write(name_, "wb")), owned_(true) {}

Output::Output(std::FILE* borrowed, std::string name)
    : name_(std::move(name)), file_(borrowed), owned_(false) {}

Output::~Output() {
    if (owned_)
        std::fclose(file_);
}

void Output::write(std::string_view bytes) {
    if (bytes.empty())
        return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size() ||
        std::fflush(file_) != 0)
        cannot_write(name_);
}

} // namespace demo
