#pragma once

#include "live/files.hpp"
#include "live/seal.hpp"

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace costate::detail::live {

/// Builds the module in another process, whenever one of its files is saved.
class Builder {
public:
    /// `game` has the command, and `module` the files.
    Builder(const Seal& game, const Seal& module);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder();

    /// Adds the files of a later build.
    void watch(const Seal& module);

    /// Starts and ends builds, and does not wait for one. Gives the output of one that has failed.
    std::optional<std::string> poll();

    [[nodiscard]] bool is_building() const noexcept { return process_ != 0; }

private:
    using Stamps = std::map<std::string, FileStamp>;

    bool take_saves();
    /// Gives the cause if it cannot.
    std::optional<std::string> start();
    void cancel() noexcept;
    std::string take_output();
    void watch_cause(const std::string& line);

    std::vector<std::string> command_;
    Stamps files_;
    /// As they were when the build began.
    Stamps objects_;
    bool is_due_ = false;
    std::chrono::steady_clock::time_point next_look_;
    pid_t process_ = 0;
    /// The file that takes all that the build prints.
    int output_ = -1;
};

} // namespace costate::detail::live
