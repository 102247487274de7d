#include "play/files.hpp"

#include "play/errors.hpp"

#include <fmt/format.h>
#include <utf8.h>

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

[[noreturn]] void cannot_write(const std::string& name) {
    const int code = errno;
    throw std::runtime_error("cannot write " + name + ": " + std::generic_category().message(code));
}

File open_to_write(const fs::path& path, const char* mode, const std::string& name) {
    File file{std::fopen(path.string().c_str(), mode), std::fclose};
    if (!file)
        cannot_write(name);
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

fs::path unused_name_beside(const fs::path& path) {
    std::random_device random;
    return path.parent_path() / fmt::format(".costate-{:x}{:x}", random(), random());
}

} // namespace

std::string read_file(const std::string& path, std::size_t most) {
    std::string bytes(most, '\0');
    const File file{std::fopen(path.c_str(), "rb"), std::fclose};
    bytes.resize(file ? std::fread(bytes.data(), 1, most, file.get()) : 0);
    if (!file || std::ferror(file.get()) != 0) {
        const std::string reason = std::generic_category().message(errno);
        throw UsageError("cannot read " + path + ": " + reason);
    }
    bytes.shrink_to_fit();
    return bytes;
}

std::string decode_text(std::string_view bytes, std::string_view file) {
    const bool is_big_endian = bytes.starts_with("\xfe\xff");
    if (!is_big_endian && !bytes.starts_with("\xff\xfe"))
        return std::string{bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0)};
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes.at(at)); };
    try {
        std::u16string units;
        for (std::size_t at = 2; at < bytes.size(); at += 2)
            units += static_cast<char16_t>(is_big_endian ? byte(at) << 8U | byte(at + 1)
                                                         : byte(at + 1) << 8U | byte(at));
        return utf8::utf16to8(units);
    } catch (const std::exception&) {
        throw UsageError(
            fmt::format("{}: its UTF-16 is damaged or cut short; save it again as UTF-8", file));
    }
}

bool same_file(const std::string& first, const std::string& second) {
    std::error_code ignored;
    if (fs::exists(first, ignored))
        return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
    const fs::path place = fs::weakly_canonical(fs::absolute(first, ignored), ignored);
    return !place.empty() && place == fs::weakly_canonical(fs::absolute(second, ignored), ignored);
}

fs::path check_writable(const std::string& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    // Opening and closing a named pipe would tell its reader that we have finished.
    if (!fs::is_fifo(status))
        open_to_write(path, "ab", path);
    fs::path target = fs::canonical(path, ignored);
    if (status.type() == fs::file_type::not_found)
        fs::remove(target, ignored);
    return target;
}

void check_replaceable(const std::string& path) {
    const fs::path spare = unused_name_beside(check_writable(path));
    if (fs::is_other(path))
        return;
    open_to_write(spare, "wb", path);
    fs::remove(spare);
}

void replace_file(const std::string& path, std::string_view bytes) {
    const fs::path target = check_writable(path);
    if (fs::is_other(path))
        return Output{path}.write(bytes);
    const fs::path spare = unused_name_beside(target);
    File file = open_to_write(spare, "wb", path);
    std::error_code error;
    std::error_code ignored;
    if (fs::exists(target))
        fs::permissions(spare, fs::status(target).permissions(), ignored);
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
        flush_to_disk(file.get()) && std::fclose(file.release()) == 0)
        fs::rename(spare, target, error);
    else
        error.assign(errno, std::generic_category());
    if (error) {
        file.reset();
        fs::remove(spare, ignored);
        throw std::runtime_error("cannot write " + path + ": " + error.message());
    }
}

Output::Output(std::string path)
    : name_(std::move(path)), file_(open_to_write(name_, "wb", name_)) {}

Output::Output(std::FILE* borrowed, std::string name)
    : name_(std::move(name)), file_(borrowed, std::fflush) {}

void Output::write(std::string_view bytes) {
    if (!bytes.empty() &&
        (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
         std::fflush(file_.get()) != 0))
        cannot_write(name_);
}

} // namespace demo
