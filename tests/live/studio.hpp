#pragma once

// A running game, and the means to edit the copies of its files in the build folder.

#include "paths.hpp"
#include "world.hpp"

#include <costate/live.hpp>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using Words = std::vector<std::string>;
using Changes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// The module as it is built from the files that no test has edited.
const std::string& first_module();
/// Puts those bytes in the module's place, as a build does.
void publish(std::string_view module);
/// Saves `file` of game/ with each text replaced by the other of its pair.
void save_edited(const std::string& file, Changes changes);
/// How many copies of the module the process has mapped.
std::size_t count_mapped_modules();

/// Starts and ends with the first files and the first module.
struct FirstFiles {
    FirstFiles();
    FirstFiles(const FirstFiles&) = delete;
    FirstFiles& operator=(const FirstFiles&) = delete;
    ~FirstFiles();
};

struct Studio : FirstFiles {
    Studio();
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;
    ~Studio();

    /// Ticks by 100 ms, and gives what was said, as in "bite@5000".
    Words play(costate::Duration span);
    void ask(Errand errand);

    /// Polls until there is news. Its text names files without their folders.
    costate::Reload wait_for_news();
    /// Saves the file, and waits for what comes of that.
    costate::Reload edit(Changes changes, const std::string& file = "states.cpp");
    /// Reloads the first module, with no need to compile it.
    costate::Reload reload();

    costate::Scheduler scheduler;
    World world{scheduler};
    costate::Saves saves{scheduler, world};
    std::optional<costate::Reloader> reloader;
};
