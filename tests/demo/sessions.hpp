#pragma once

// Runs whole sessions, as the program does.

#include "play/errors.hpp"
#include "play/session.hpp"

#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

using Arguments = std::vector<std::string>;

inline Options parse(const Arguments& arguments) {
    return parse_options(arguments);
}

/// What a headless run prints.
inline std::string run(Arguments arguments) {
    arguments.emplace_back("--headless");
    std::string output;
    Session session{parse(arguments), [&](std::string_view lines) { output += lines; }};
    session.play_to_end();
    session.save();
    return output;
}

/// The message of the `UsageError` that `action` throws.
template <class Function>
std::string refusal(Function action) {
    try {
        action();
    } catch (const UsageError& error) {
        return error.what();
    }
    return "nothing was refused";
}

/// A folder that goes with the test.
class Scratch {
public:
    Scratch() { std::filesystem::create_directories(folder_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::string path(const std::string& name) const {
        return (folder_ / name).string();
    }

    [[nodiscard]] std::string file(const std::string& name, std::string_view text) const {
        Output{path(name)}.write(text);
        return path(name);
    }

private:
    std::filesystem::path folder_ = std::filesystem::temp_directory_path() /
                                    ("costate-demo-" + std::to_string(std::random_device{}()));
};

} // namespace demo
