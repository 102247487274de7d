#pragma once

#include "play/catalogue.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace demo {

/// The command line. A file that was not asked for has an empty name.
struct Options {
    const SceneEntry* scene = &catalogue().front();
    bool headless = false;
    bool inspect = false;
    bool debug = false;
    bool help = false;
    bool version = false;
    int fps = 60;
    int count = 20'000;
    std::optional<std::chrono::nanoseconds> seconds;
    std::string script;
    std::string load;
    std::string save;
    std::string record;
    std::string screenshot;
    std::string diagram;
    std::string trace;
    std::string font;
};

/// Reads the arguments after the program's name. Throws a `UsageError` that names the fix.
Options parse_options(const std::vector<std::string>& arguments);

/// Throws if an output cannot be written or would overwrite another file of the same command line.
/// Called before the play, so that a long one is not lost to a typing mistake.
void check_files(const Options& options);

/// Throws a `SaveError` if a quick save to `path` would overwrite a file that the play needs.
void check_quick_save(const Options& options, const std::string& path);

std::string help_text();

} // namespace demo
