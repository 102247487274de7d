#include "live/builder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

namespace costate::detail::live {
namespace {

constexpr std::chrono::milliseconds time_between_looks{15};
constexpr std::size_t most_lines_shown = 20;

/// Whether a line is the build tool's own, and not the compiler's.
bool is_progress(const std::string& line, const std::string& before) {
    return line.empty() || line.starts_with('[') || line.starts_with("FAILED: ") ||
           before.starts_with("FAILED: ") || line.starts_with("ninja: build stopped") ||
           line.find(": *** [") != std::string::npos;
}

void add_file(std::map<std::string, FileStamp>& stamps, const std::string& path) {
    if (!stamps.contains(path))
        stamps.emplace(path, stamp_of(path));
}

} // namespace

Builder::Builder(const Seal& game, const Seal& module) : command_(game.command) {
    watch(module);
    const std::int64_t built = stamp_of(game.module).time;
    is_due_ =
        std::ranges::any_of(files_, [&](const auto& file) { return file.second.time > built; });
}

Builder::~Builder() {
    cancel();
}

void Builder::watch(const Seal& module) {
    for (const auto& [path, hash] : module.hashes)
        add_file(files_, path);
    for (const std::string& path : module.objects)
        add_file(objects_, path);
}

bool Builder::take_saves() {
    bool any = false;
    for (auto& [path, stamp] : files_) {
        const FileStamp now = stamp_of(path);
        any = std::exchange(stamp, now) != now || any;
    }
    return any;
}

std::optional<std::string> Builder::poll() {
    int status = 0;
    const pid_t ended = process_ != 0 ? ::waitpid(process_, &status, WNOHANG) : 0;
    if (const auto now = std::chrono::steady_clock::now(); ended != 0 || now >= next_look_) {
        next_look_ = now + time_between_looks;
        is_due_ = take_saves() || is_due_;
    }
    if (ended != 0)
        process_ = 0;
    if (std::exchange(is_due_, false)) {
        cancel();
        return start();
    }
    if (ended == 0)
        return std::nullopt;
    std::string output = take_output();
    // A game that ignores SIGCHLD is not told the status.
    const bool has_failed = ended < 0 ? output.find("error") != std::string::npos : status != 0;
    return has_failed ? std::optional{std::move(output)} : std::nullopt;
}

std::optional<std::string> Builder::start() {
    for (auto& [path, stamp] : objects_)
        stamp = stamp_of(path);
    std::vector<char*> arguments;
    arguments.reserve(command_.size() + 1);
    for (std::string& word : command_)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    output_ = ::memfd_create("costate-build", MFD_CLOEXEC);
    int error = output_ < 0 ? errno : 0;
    if (error == 0) {
        posix_spawn_file_actions_t files;
        ::posix_spawn_file_actions_init(&files);
        ::posix_spawn_file_actions_adddup2(&files, output_, STDOUT_FILENO);
        ::posix_spawn_file_actions_adddup2(&files, output_, STDERR_FILENO);
        ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        // In a group of its own, which `cancel` can end whatever signals the game blocks.
        posix_spawnattr_t attributes;
        ::posix_spawnattr_init(&attributes);
        sigset_t signals;
        ::sigemptyset(&signals);
        ::posix_spawnattr_setsigmask(&attributes, &signals);
        ::sigaddset(&signals, SIGTERM);
        ::posix_spawnattr_setsigdefault(&attributes, &signals);
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                    POSIX_SPAWN_SETSIGDEF);
        error = ::posix_spawn(&process_, arguments.front(), &files, &attributes, arguments.data(),
                              environ);
        ::posix_spawnattr_destroy(&attributes);
        ::posix_spawn_file_actions_destroy(&files);
    }
    if (error == 0)
        return std::nullopt;
    process_ = 0;
    cancel();
    return fmt::format("\n{} cannot be run: {}", command_.front(),
                       std::generic_category().message(error));
}

void Builder::cancel() noexcept {
    if (const pid_t process = std::exchange(process_, 0)) {
        ::kill(-process, SIGTERM);
        while (::waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
        }
        // The build tool outlives CMake for as long as it takes to remove what is half made.
        for (int left = 100; left > 0 && ::kill(-process, 0) == 0; --left)
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    if (output_ < 0)
        return;
    ::close(std::exchange(output_, -1));
    // An object that was written after the latest save would pass for up to date.
    for (const auto& [path, stamp] : objects_) {
        if (stamp_of(path) != stamp)
            ::unlink(path.c_str());
    }
}

// The fault may be in a header that no good build has had yet, or be that one is missing.
void Builder::watch_cause(const std::string& line) {
    const std::string path = line.substr(0, line.find(':'));
    if (!path.starts_with('/') || line.find("error: ") == std::string::npos)
        return;
    add_file(files_, path);
    // g++ writes "fatal error: tuning.hpp: No such file", and clang quotes the name.
    constexpr std::string_view mark = "fatal error: ";
    if (const std::size_t at = line.find(mark); at != std::string::npos) {
        const std::size_t name =
            std::min(line.find_first_not_of('\'', at + mark.size()), line.size());
        add_file(files_, path.substr(0, path.rfind('/') + 1) +
                             line.substr(name, line.find_first_of(":'", name) - name));
    }
}

std::string Builder::take_output() {
    std::istringstream output{read_file(fmt::format("/proc/self/fd/{}", output_)).value_or("")};
    ::close(std::exchange(output_, -1));
    std::string shown;
    std::size_t count = 0;
    for (std::string line, before; std::getline(output, line); before = line) {
        if (!is_progress(line, before) && ++count <= most_lines_shown)
            shown.append("\n").append(line);
        watch_cause(line);
    }
    if (count > most_lines_shown)
        shown += fmt::format("\nand {} more lines", count - most_lines_shown);
    return shown;
}

} // namespace costate::detail::live
