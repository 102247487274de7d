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

#include <filesystem>
#include <map>
#include <sstream>

using namespace demo;

namespace {

/// Each character's lines in turn. They have their times, so this forgets only the order of the
/// characters within one instant, which a release may change.
Lines by_character(const std::string& printed) {
    std::map<std::string, std::string> lines_of;
    std::istringstream in{printed};
    for (std::string time, who, words; in >> time >> who && std::getline(in, words);)
        lines_of[who].append("\n").append(time).append(words);
    Lines lines;
    for (const auto& [who, own] : lines_of)
        lines.push_back(who + own);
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
        CHECK(by_character(run({scene, "--load", stem + ".save", "--script", stem + ".script"})) ==
              by_character(read_file(expected, largest_script)));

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
