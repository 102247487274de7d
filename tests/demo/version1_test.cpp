// Saves that costate-demo 1.1 wrote. Each `.txt` beside them is what it printed for
//
//   costate-demo SCENE --headless --load NAME.save --script NAME.script
//
// These files stand for players' saves, so they never change. Where 2.0 plays on differently,
// `NAME.2.0.txt` has its play. That is only so for `keep-two_hit_stops`: nobody is woken between
// two holds that follow each other, so the guards react after the second stop.

#include "play/saved_types.hpp"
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

TEST_CASE("each save of 1.1 loads with no problem, plays on as it did, and is saved again") {
    const Scratch scratch;
    int saves = 0;
    for (const auto& entry : std::filesystem::directory_iterator{VERSION_1}) {
        if (entry.path().extension() != ".save")
            continue;
        ++saves;
        const std::string name = entry.path().stem().string();
        const std::string scene = name.substr(0, name.find('-'));
        const std::string stem = VERSION_1 "/" + name;
        CAPTURE(name);
        const Lines expected = by_character(
            read_file(stem + (name == "keep-two_hit_stops" ? ".2.0.txt" : ".txt"), largest_script));
        const auto play_from = [&](const std::string& save) {
            return by_character(run({scene, "--load", save, "--script", stem + ".script"}));
        };
        CHECK(play_from(stem + ".save") == expected);

        const SceneEntry& kind = *parse({scene}).scene;
        Scheduler scheduler;
        Transcript transcript{scheduler};
        const auto game = kind.make({scheduler, transcript});
        Saver saver{kind, scheduler, *game};
        const Saver::Loaded loaded = saver.load(read_save(stem + ".save"), std::nullopt);
        CAPTURE(loaded.problems);
        CHECK(loaded.problems.empty());
        const std::string again = saver.save(loaded.held);
        CHECK(Json::parse(again).at("game").at("version") == 2);
        CHECK(play_from(scratch.file("again.save", again)) == expected);

        // By then its states have some stretches with pasts, and some without.
        const std::string reloading =
            read_file(stem + ".script", largest_script) + "0.05 press save\n0.05 press load\n";
        CHECK(by_character(run({scene, "--load", stem + ".save", "--script",
                                scratch.file("reloading.txt", reloading)})) == expected);
    }
    CHECK(saves == 19);
}

TEST_CASE("a save of 1.1 must be whole and of its scene, but may have other line endings") {
    const Scratch scratch;
    const std::string good = read_save(VERSION_1 "/garden-fuse.save");
    const auto load = [&](const std::string& scene, const std::string& text) {
        return run({scene, "--load", scratch.file("old.save", text)});
    };
    std::string edited = good;
    edited[good.find("\"health\":3") + 9] = '2';
    for (const std::string& text : {edited, good.substr(0, 18), good.substr(0, good.size() / 2)})
        CHECK(refusal([&] { load("garden", text); }).ends_with(": it is damaged or cut short"));
    CHECK(refusal([&] { load("keep", good); }).ends_with("not of 'keep'; load it in its own"));

    std::string from_windows = "\xef\xbb\xbf" + good;
    from_windows.insert(from_windows.find('\n'), "\r");
    CHECK(about("bomb", load("garden", from_windows)) == Lines{"2.767 Boom!"});
}
