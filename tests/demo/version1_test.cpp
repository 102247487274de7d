// Saves that costate-demo 1.1 wrote. Each `.txt` beside them is what it printed for
//
//   costate-demo SCENE --headless --load NAME.save --script NAME.script
//
// These files stand for players' saves, so they never change. Where 2.0 plays on differently,
// `NAME.2.0.txt` has its play. That is only so for `keep-two_hit_stops`: nobody is woken between
// two holds that follow each other, so the guards react after the second stop.

#include "play/save_file.hpp"
#include "play/saver.hpp"
#include "rig.hpp"
#include "sessions.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

using namespace demo;

namespace {

/// Its lines, with those of each instant sorted by who they are about. A release may change the
/// order of the characters, but not that of one character's lines.
Lines by_instant(const std::string& printed) {
    Lines lines;
    std::istringstream in{printed};
    for (std::string line; std::getline(in, line);)
        lines.push_back(line);
    const auto time = [](const std::string& line) { return line.substr(0, line.find(' ')); };
    const auto time_and_who = [](const std::string& line) {
        return line.substr(0, line.find(' ', line.find(' ') + 1));
    };
    for (auto first = lines.begin(); first != lines.end();) {
        const auto end = std::find_if(first, lines.end(), [&](const std::string& line) {
            return time(line) != time(*first);
        });
        std::ranges::stable_sort(first, end, {}, time_and_who);
        first = end;
    }
    return lines;
}

} // namespace

TEST_CASE("each save of 1.1 loads with no problem, and plays on as it did there") {
    int saves = 0;
    for (const auto& entry : std::filesystem::directory_iterator{VERSION_1}) {
        if (entry.path().extension() != ".save")
            continue;
        ++saves;
        const std::string name = entry.path().stem().string();
        const std::string scene = name.substr(0, name.find('-'));
        const std::string stem = VERSION_1 "/" + name;
        CAPTURE(name);
        const std::string expected = stem + (name == "keep-two_hit_stops" ? ".2.0.txt" : ".txt");
        CHECK(by_instant(run({scene, "--load", stem + ".save", "--script", stem + ".script"})) ==
              by_instant(read_file(expected, largest_script)));

        const Options options = parse({scene});
        Scheduler scheduler;
        Transcript transcript{scheduler};
        Saver saver{scheduler, *options.scene->saving};
        const auto game = options.scene->make({scheduler, transcript});
        const std::string save = read_save(stem + ".save");
        CHECK(saver.load(*game, open_save(scene, save), options.scene->actions).problems.empty());
    }
    CHECK(saves == 19);
}
