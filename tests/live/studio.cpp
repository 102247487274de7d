#include "studio.hpp"

#include "support/catch.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

using namespace costate;
using namespace std::chrono_literals;

namespace {

const Scheduler* clock_of_words = nullptr;

Words& words_said() {
    static Words words;
    return words;
}

std::string read_all(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream{path, std::ios::binary}.rdbuf();
    return text.str();
}

/// The file gets a new inode, so it differs from the old one however coarse the clock is.
void replace_file(const std::string& path, std::string_view bytes) {
    std::ofstream{path + ".saving", std::ios::binary} << bytes;
    std::filesystem::rename(path + ".saving", path);
}

void restore_files() {
    for (const std::string file : {"states.cpp", "tuning.hpp", "voice.hpp"}) {
        const std::string first = read_all(FIRST_FILES + file);
        if (read_all(EDITED_FILES + file) != first)
            replace_file(EDITED_FILES + file, first);
    }
}

} // namespace

void say(const char* word) {
    if (!replaying() && clock_of_words)
        words_said().push_back(word + ('@' + std::to_string(clock_of_words->now() / 1ms)));
}

const std::string& first_module() {
    // A run that was cut short may have left another.
    static const std::string module = [] {
        restore_files();
        std::filesystem::remove(LINKED_MODULE);
        // NOLINTNEXTLINE(bugprone-command-processor): the build gives the whole command.
        REQUIRE(std::system(BUILD_COMMAND) == 0);
        return read_all(MODULE_FILE);
    }();
    return module;
}

void publish(std::string_view module) {
    replace_file(MODULE_FILE, module);
}

void save_edited(const std::string& file, Changes changes) {
    std::string text = read_all(FIRST_FILES + file);
    for (const auto& [old, edited] : changes) {
        INFO(old);
        REQUIRE(text.find(old) != std::string::npos);
        for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos;
             at += edited.size())
            text.replace(at, old.size(), edited);
    }
    replace_file(EDITED_FILES + file, text);
}

std::size_t count_mapped_modules() {
    std::set<std::string> names;
    std::istringstream maps{read_all("/proc/self/maps")};
    for (std::string line; std::getline(maps, line);) {
        if (const std::size_t at = line.find("_states.so."); at != std::string::npos)
            names.insert(line.substr(at));
    }
    return names.size();
}

FirstFiles::FirstFiles() {
    publish(first_module());
}

FirstFiles::~FirstFiles() {
    restore_files();
}

Studio::Studio() {
    reloader.emplace(saves, world);
    clock_of_words = &scheduler;
    words_said().clear();
}

Studio::~Studio() {
    clock_of_words = nullptr;
}

Words Studio::play(Duration span) {
    for (; span > 0s; span -= 100ms)
        scheduler.tick(100ms);
    return std::exchange(words_said(), {});
}

void Studio::ask(Errand errand) {
    world.errands.send(errand);
    scheduler.flush();
}

Reload Studio::wait_for_news() {
    std::optional<Reload> news;
    while (!(news = reloader.value().poll()))
        std::this_thread::sleep_for(2ms);
    std::string& text = news.value().text;
    constexpr std::string_view folder = EDITED_FILES;
    for (std::size_t at = 0; (at = text.find(folder)) != std::string::npos;)
        text.erase(at, folder.size());
    return *news;
}

Reload Studio::edit(Changes changes, const std::string& file) {
    reloader.value().rebuild_on_save();
    save_edited(file, changes);
    return wait_for_news();
}

Reload Studio::reload() {
    publish(first_module());
    return wait_for_news();
}
