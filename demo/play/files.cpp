#include "play/files.hpp"

#include "play/errors.hpp"

#include <array>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#if defined(__unix__) || defined(__APPLE__)
#include <unistd.h>
#endif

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

/// Whether all that was written has reached the disk, and so would outlast a power cut.
bool flush_to_disk(std::FILE* file) {
#if defined(__unix__) || defined(__APPLE__)
    return std::fflush(file) == 0 && ::fsync(::fileno(file)) == 0;
#else
    return std::fflush(file) == 0;
#endif
}

bool is_device_or_pipe(const std::string& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

/// A new file beside another, which is removed unless it takes the other's place.
class Replacement {
public:
    explicit Replacement(std::string path) : name_(std::move(path)), target_(name_) {
        // The system has opened it, so the links do not go round in a loop.
        check_writable(name_);
        while (fs::is_symlink(target_))
            target_ = target_.parent_path() / fs::read_symlink(target_);
        path_ = target_.parent_path() / (".costate-" + std::to_string(std::random_device{}()));
        file_ = std::fopen(path_.string().c_str(), "wbx");
        if (file_ == nullptr)
            cannot_write(name_);
    }

    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    ~Replacement() {
        if (file_ != nullptr)
            std::fclose(file_);
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    void commit(std::string_view bytes) {
        if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size() ||
            !flush_to_disk(file_) || std::fclose(std::exchange(file_, nullptr)) != 0)
            cannot_write(name_);
        std::error_code error;
        if (const fs::file_status old = fs::status(target_, error); fs::exists(old))
            fs::permissions(path_, old.permissions(), error);
        fs::rename(path_, target_, error);
        if (error)
            throw std::runtime_error("cannot write " + name_ + ": " + error.message());
    }

private:
    std::string name_;
    fs::path target_;
    fs::path path_;
    std::FILE* file_ = nullptr;
};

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
    const bool is_new = fs::status(path, ignored).type() == fs::file_type::not_found;
    std::fclose(open_to_write(path, "ab"));
    // If `path` is a link, what was made is the file that it leads to.
    if (is_new)
        fs::remove(fs::canonical(path, ignored), ignored);
}

void check_replaceable(const std::string& path) {
    if (is_device_or_pipe(path))
        check_writable(path);
    else
        const Replacement unused{path};
}

void replace_file(const std::string& path, std::string_view bytes) {
    if (is_device_or_pipe(path))
        Output{path}.write(bytes);
    else
        Replacement{path}.commit(bytes);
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
