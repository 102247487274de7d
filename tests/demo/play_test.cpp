// The command line, the script reader, and whole sessions.

#include "play/errors.hpp"
#include "play/session.hpp"
#include "rig.hpp"
#include "sessions.hpp"
#include "support/catch.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <set>

using namespace demo;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

std::string utf16(std::string_view ascii, bool big_endian) {
    std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char letter : ascii)
        bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return bytes;
}

} // namespace

TEST_CASE("the command line has defaults, and takes values after a space or an equals sign") {
    const Options plain = parse({});
    CHECK(plain.scene->name == "garden");
    CHECK(plain.fps == 60);
    CHECK(plain.count == 20'000);
    CHECK_FALSE(plain.headless);
    CHECK_FALSE(plain.seconds);

    const Options full =
        parse({"--fps", "144", "--seconds=2,5s", "swarm", "--headless", "--inspect", "--debug",
               "--count", "7", "--script", "a=b.txt", "--record=c=d.txt"});
    CHECK(full.scene->name == "swarm");
    CHECK(full.fps == 144);
    CHECK(full.count == 7);
    CHECK(full.headless);
    CHECK(full.inspect);
    CHECK(full.debug);
    CHECK(full.seconds == 2500ms);
    CHECK(full.script == "a=b.txt");
    CHECK(full.record == "c=d.txt");
}

TEST_CASE("a bad command line is refused with the cause and the fix") {
    const auto check = [](const Arguments& arguments, const std::string& message) {
        CHECK(refusal([&] { parse(arguments); }) == message);
    };
    check({"gardn"},
          "'gardn' is not a scene; the scenes are garden, knight, arena, heroine, swarm, keep");
    check({"arena", "knight"}, "'knight' comes after the scene 'arena'; name one scene only");
    check({"--fast"}, "'--fast' is not an option; --help lists them");
    check({"--headless=no"}, "--headless takes no value");
    check({"--script"}, "--script needs a file after it");
    check({"--record", "--headless"}, "--record needs a file after it");
    check({"--fps="}, "--fps needs a number after it");
    for (const std::string fps : {"0", "-60", "59.94", "60x", "100001", "99999999999999999999"})
        check({"--fps", fps}, "--fps needs a whole number from 1 to 100000, not '" + fps + "'");
    check({"--count", "0"}, "--count needs a whole number from 1 to 1000000, not '0'");
    for (const std::string time : {"-1", "nan", "1e3", "1000001"})
        check({"--seconds", time},
              "--seconds needs a time from 0 to 1000000, such as 2.5, not '" + time + "'");
    check({"--diagram", "a.svg"},
          "--diagram needs a file that ends in .dot (Graphviz) or .mmd (Mermaid)");
    check({"--screenshot", "a"}, "--screenshot needs a file that ends in .png");
}

TEST_CASE("a script is read however it was typed or saved") {
    const Script expected{{500ms, true, Action::left, 1}, {1500ms, false, Action::attack_a, 2}};
    const std::string plain = "0.5 press left\n1.5 release attack_a\n";
    for (const std::string& text : {
             plain,
             "0.5 press left\r\n1.5 release attack_a\r\n\r\n"s,
             "0.5 press left\r1.5 release attack_a"s,
             "\xef\xbb\xbf" + plain,
             utf16(plain, false),
             utf16(plain, true),
             " \t0.5\tpress  left \n1.5\xc2\xa0release attack_a\n \t\n"s,
             "0.5S PRESS Left\n1.5s Release ATTACK_A"s,
             "0,5 press left\n1,5s release attack_a"s,
             ".5 press left\n001.500000000000001 release attack_a"s,
             "0.5 press left# d\xc3\xa9j\xc3\xa0\n1.5 release attack_a # 2 press up\n# 3 press up"s,
         }) {
        CAPTURE(text);
        CHECK(parse_script(text, "s.txt") == expected);
    }
    CHECK(parse_script("", "s.txt").empty());
}

TEST_CASE("UTF-16 may have any character in a comment, and is refused if it is damaged") {
    const std::string start = utf16("1 press up # ", false);
    const std::string high = "\x3d\xd8"; // the first half of U+1F4A3
    CHECK(parse_script(start + high + "\xa3\xdc", "s.txt") == Script{{1s, true, Action::up, 1}});
    for (const std::string& text : {start + high, start + "a"})
        CHECK(refusal([&] { parse_script(text, "s.txt"); }) ==
              "s.txt: its UTF-16 is damaged or cut short; save it again as UTF-8");
}

TEST_CASE_METHOD(Scratch, "a save is read however an editor has written it again") {
    run({"--script", file("s.txt", "0 press right\n1 release right"), "--seconds=1.5", "--save",
         path("a")});
    std::string save = read_file(path("a"), largest_script);
    save.insert(save.find('\n'), "\r");
    save.insert(save.size() - 1, "\r");
    for (const std::string& text : {save, "\xef\xbb\xbf" + save, utf16(save, false)})
        CHECK(run({"--load", file("b", text)}) == "2.767 bomb Boom!\n");
}

TEST_CASE("a script's lines are sorted by time, and keep their order within one time") {
    CHECK(parse_script("2 release up\n1 press up\n\n2 press up\n1.0 press left", "s.txt") ==
          Script{{1s, true, Action::up, 2},
                 {1s, true, Action::left, 5},
                 {2s, false, Action::up, 1},
                 {2s, true, Action::up, 4}});
}

TEST_CASE("a bad script is refused with its file, line and cause") {
    const auto check = [](const std::string& line, const std::string& cause) {
        CHECK(refusal([&] { parse_script("# first\r\n\r\n" + line, "s.txt"); }) ==
              "s.txt:3: " + cause);
    };
    const std::string form = "; a line reads like '1.5 press left'";
    for (const std::string time : {"press", "1.2.3", "1,000.5", "500ms", "1e3", "nan", ".", "0:01"})
        check(time + " press up", ("'" + time).append("' is not a time in seconds").append(form));
    check("-1 press up", "the time '-1' is negative; scripts start at 0");
    check("1000000.1 press up", "the time '1000000.1' is past the limit of 1000000 seconds");
    check(std::string(50, '9'),
          "the time '" + std::string(40, '9') + "...' is past the limit of 1000000 seconds");
    check("1 # press up", "'press' or 'release' is missing after the time" + form);
    check("1 hold up", "'hold' is not 'press' or 'release'" + form);
    check("1 press", "the action is missing" + form);
    check("1 press upp", "'upp' is not an action; --help lists them");
    check("1 press \x1b[2J\0"s, R"('\x1b[2j\x00' is not an action; --help lists them)");
    check("1 press up left",
          "'left' follows the action; give each action its own line, and start a "
          "comment with #");
}

TEST_CASE_METHOD(Scratch, "an action that the scene lacks is refused, following next_scene") {
    const std::string script = file("s.txt", "1 press next_scene\n2 press attack\n3 press rewind");
    CHECK(refusal([&] { run({"--script", script}); }) ==
          script + ":3: the knight scene has no action 'rewind'; it has left, right, up, down, "
                   "sprint, attack, defend");
}

TEST_CASE_METHOD(Scratch,
                 "next_scene goes from the swarm to the garden, and keep_scene to the keep") {
    const auto play = [&](const std::string& scene, std::string_view script) {
        return run({scene, "--count=1", "--seconds=1", "--script", file("s.txt", script)});
    };
    for (const std::string scene : {"swarm", "keep"})
        CHECK(play(scene, "0 press next_scene\n0 press rewind")
                  .ends_with(run({"garden", "--seconds=0"})));
    CHECK(about("hero", play("swarm", "0 press keep_scene\n0 press skip")) ==
          Lines{"0.000 watching", "0.000 alive", "0.000 ready"});
}

TEST_CASE("Tab visits every scene in order") {
    const SceneEntry* scene = &catalogue().back();
    for (const SceneEntry& expected : catalogue()) {
        scene = &scene->after(scene->action_to_next());
        CHECK(scene == &expected);
    }
}

TEST_CASE_METHOD(Scratch, "a script of 100,000 lines is read, and one past the limit is not") {
    std::string text;
    for (int line = 100'000; line > 0; --line)
        text += std::to_string(line) + " press left\n";
    text.resize(largest_script, ' ');
    const std::string path = file("s.txt", text);
    const Script script = read_script(path);
    REQUIRE(script.size() == 100'000);
    CHECK(script.front() == Command{1s, true, Action::left, 100'000});

    fs::resize_file(path, largest_script + 1);
    CHECK(refusal([&] { read_script(path); }) ==
          path + ": the script is larger than the limit of 16 MiB");
}

TEST_CASE_METHOD(Scratch, "a script that cannot be read is refused") {
    CHECK(refusal([&] { read_script(path("none")); }) ==
          "cannot read " + path("none") + ": No such file or directory");
    CHECK(refusal([&] { read_script(path(".")); }).starts_with("cannot read " + path(".")));
}

TEST_CASE_METHOD(Scratch, "an output that cannot be written stops the run, and nothing is lost") {
    const auto [option, name] = GENERATE(table<std::string, std::string>(
        {{"--screenshot", "no/a.png"}, {"--diagram", "no/a.dot"}, {"--trace", "no/a.json"}}));
    const std::string earlier = file("earlier.txt", "1 press up\n");
    const Arguments arguments{"--record", earlier, option, path(name)};
    CHECK_THROWS_WITH(run(arguments), "cannot write " + path(name) + ": No such file or directory");
    CHECK(read_file(earlier, 100) == "1 press up\n");
}

TEST_CASE_METHOD(Scratch, "no output may overwrite the script or another output") {
    const std::string script = file("s.txt", "1 press up # typed by hand\n");
    CHECK(refusal([&] { run({"--script", script, "--record", path("./s.txt")}); }) ==
          "--script and --record both name " + path("./s.txt") + "; give each its own file");
    CHECK(read_file(script, 100) == "1 press up # typed by hand\n");
    CHECK(refusal([&] { run({"--trace", path("new"), "--record", path("./new")}); }) ==
          "--record and --trace both name " + path("new") + "; give each its own file");
    CHECK_FALSE(fs::exists(path("new")));
}

TEST_CASE_METHOD(Scratch, "a line is fed before the first tick that starts at or after its time") {
    const std::string script =
        file("s.txt", "0 press orc_walk\n0.1 press orc_run\n0.101 press orc_attack");
    CHECK(about("orc", run({"arena", "--fps", "30", "--script", script})) ==
          Lines{"0.000 idle", "0.000 walk", "0.100 run", "0.133 attack", "1.133 idle"});
}

TEST_CASE_METHOD(Scratch, "a run lasts for --seconds, or to 10 s past the script's last line") {
    const std::string script =
        file("s.txt", "0 press left\n1.5 release left"); // a bite every 3.5 s
    const auto last = [&](const Arguments& arguments) {
        return about("flytrap", run(arguments)).back();
    };
    const std::string longer = file("longer.txt", "0 press left\n1.625 release left");
    CHECK(last({"--fps=8", "--script", script}) == "8.625 Chomp!");
    CHECK(last({"--fps=8", "--script", longer}) == "11.625 snap");
    CHECK(last({"--fps=8", "--script", script, "--seconds=1.625"}) == "1.625 Chomp!");
    CHECK(last({"--fps=8", "--script", script, "--seconds=1.5"}) == "1.125 snap");
    CHECK(last({"--fps=8", "--script", script, "--seconds=0"}) == "0.000 open");
}

TEST_CASE("the time written for a tick is read back as that tick") {
    for (const int fps : {1, 7, 60, 144, 999, 1000, 1001, most_fps})
        for (std::int64_t tick = 999'000LL * fps - 500; tick < 999'000LL * fps + 500; ++tick)
            REQUIRE(first_tick_from(parse_seconds(start_of_tick(tick, fps)).value(), fps) == tick);
}

// The files were printed on x86-64, and every row of `./dev matrix` with the scenes must agree.
// After a change to a scene, print its file again with the command that the failure shows.
TEST_CASE("each scene's tour gives the same transcript on every platform") {
    for (const SceneEntry& entry : catalogue()) {
        const std::string scene{entry.name};
        const std::string file = TRANSCRIPTS "/" + scene + ".txt";
        INFO("costate-demo " << scene << " --headless --count=50 >" << file);
        std::ifstream in{file};
        REQUIRE(in.is_open());
        const std::string expected{std::istreambuf_iterator<char>{in}, {}};
        CHECK(run({scene, "--count=50"}) == expected);
    }
}

TEST_CASE("each scene's tour enters every state, at three rates") {
    using Words = std::set<std::string>;
    const std::string fps = GENERATE("--fps=30", "--fps=60", "--fps=144");
    const auto check = [](const std::string& output, const Arguments& cast, const Words& expected) {
        Words seen;
        for (const std::string& who : cast)
            for (const std::string& line : about(who, output))
                seen.insert(line.substr(line.find(' ') + 1));
        CHECK(seen == expected);
    };
    CAPTURE(fps);
    const std::string garden = run({"garden", fps});
    check(garden, {"bomb", "bomb3"}, {"waiting", "fuse", "lit", "Boom!"});
    check(garden, {"flytrap"}, {"open", "snap", "chew", "Chomp!"});
    check(garden, {"player"}, {"picking", "cheering", "fainted"});

    const std::string knight = run({"knight", fps});
    check(knight, {"movement"},
          {"idle", "walk", "run", "jump", "crouching", "crouch", "crouch_walk"});
    check(knight, {"combat"}, {"ready", "attack", "defend", "special"});
    check(knight, {"dummy"},
          {"resting", "winding_up", "swinging", "reeling", "Attack!", "Jump attack!",
           "Sneak attack!", "Special!", "Standing guard!", "Crouching guard!", "Bonk!"});

    const std::string arena = run({"arena", fps});
    check(arena, {"duelist"}, {"idle", "run", "attack_a", "attack_b", "attack_c", "jump"});
    check(arena, {"orc"}, {"idle", "walk", "run", "attack"});
    check(arena, {"referee"}, {"judging", "Point to the duelist!", "Point to the orc!"});

    check(run({"heroine", fps}), {"heroine", "balloon"},
          {"alive", "on_ground", "stand", "sneak", "jump", "fall", "dive", "firing", "Pop!"});

    const std::string fight = run({"keep", fps});
    check(fight, {"story"}, {"cutscene", "question", "advice", "rebuke", "gift", "opening_gate"});
    check(fight, {"hero"},
          {"watching", "alive", "ready", "slash", "smash", "cleave", "dodge", "hurt", "fallen",
           "victorious"});
    check(fight, {"guard1", "guard2", "guard3", "guard4", "guard5"},
          {"arriving", "on_duty", "patrol", "investigate", "chase", "attack", "flinch", "fallen"});
    check(fight, {"boss"},
          {"waiting", "awake", "fighting", "staggered", "calm", "enraged", "stalk", "whirl",
           "charge", "slam", "summon", "gloating", "defeated"});
    check(fight, {"hitbox", "hit_stop"}, {"armed", "spent", "idle", "holding"});
    check(fight, {"hourglass", "menu"}, {"full", "running", "refilling", "closed", "open"});

    const std::string swarm = run({"swarm", "--count=400", "--seconds=5", fps});
    for (const std::string state : {"waiting", "fuse", "lit", "regrowing", "open", "snap", "chew"})
        CHECK(swarm.find(' ' + state + '\n') != std::string::npos);
}

TEST_CASE_METHOD(Scratch,
                 "a recording replays to the same output at 30 and at 144 frames a second") {
    const std::string scene = GENERATE("garden", "knight", "arena", "heroine", "keep");
    const Arguments common{scene, "--seconds=10", "--count=50"};
    const auto with = [&](const std::string& option) {
        Arguments arguments = common;
        arguments.insert(arguments.end(), {option, path("play.txt")});
        return parse(arguments);
    };

    // A player who mashes the keys, in frames of uneven length, and restarts half way.
    std::string played;
    Session live{with("--record"), [&](std::string_view lines) { played += lines; }};
    std::minstd_rand random{7};
    for (int frame = 0; !live.finished(); ++frame) {
        const auto actions = live.entry().actions;
        const Action action = actions[random() % actions.size()];
        live.feed(action, random() % (action == Action::right ? 8 : 3) != 0 &&
                              (action != Action::rewind || frame % 5 == 0));
        if (frame == 40)
            live.feed(Action::restart, true);
        live.advance(17ms + (random() % 150) * 1ms);
    }
    live.save();
    REQUIRE(played.size() > run({scene, "--seconds=0"}).size() * 2);

    for (const int frames_a_second : {30, 144}) {
        std::string replayed;
        Session replay{with("--script"), [&](std::string_view lines) { replayed += lines; }};
        while (!replay.finished())
            replay.advance(Seconds{1.0 / frames_a_second});
        CHECK(replayed == played);
    }
}

TEST_CASE_METHOD(Scratch, "a recording that ends on a press made in a pause replays") {
    std::string played;
    Session live{parse({"--fps=10", "--record", path("r.txt")}),
                 [&](std::string_view lines) { played += lines; }};
    live.step();
    live.feed(Action::restart, true);
    live.save();
    CHECK(read_file(path("r.txt"), largest_script).ends_with("--seconds 0.200\n"));
    CHECK(run({"--fps=10", "--seconds=0.2", "--script", path("r.txt")}) == played);
}

TEST_CASE_METHOD(Scratch, "every scene's scripts may use the four directions") {
    const std::string script =
        file("s.txt", "0 press left\n0 press right\n0 press up\n0 press down\n");
    for (const SceneEntry& entry : catalogue()) {
        const Arguments arguments{std::string{entry.name}, "--count=1", "--script", script};
        CHECK(refusal([&] { run(arguments); }) == "nothing was refused");
    }
}

TEST_CASE_METHOD(Scratch, "script times go on through a rewind, and its recording replays") {
    const std::string script =
        file("s.txt", "0 press right\n1 release right\n3 press rewind\n4 release rewind\n"
                      "4.5 press left\n5 release left\n");
    const std::string output = run({"--fps=10", "--script", script, "--record", path("r.txt")});
    CHECK(about("bomb", output) ==
          Lines{"0.000 waiting", "0.800 fuse", "2.800 Boom!", "2.800 waiting"});
    CHECK(run({"--fps=10", "--script", path("r.txt")}) == output);
}

TEST_CASE_METHOD(Scratch, "the diagram and the trace are of the play, in the format asked for") {
    using Catch::Matchers::ContainsSubstring;
    using Catch::Matchers::StartsWith;
    run({"heroine", "--diagram", path("a.mmd"), "--trace", path("a.json")});
    run({"heroine", "--diagram", path("a.dot")});
    const auto text = [&](const std::string& name) {
        return read_file(path(name), largest_script);
    };
    CHECK_THAT(text("a.mmd"), ContainsSubstring("stateDiagram-v2") && ContainsSubstring("sneak"));
    CHECK_THAT(text("a.dot"), StartsWith("digraph") && ContainsSubstring("sneak"));
    CHECK_THAT(text("a.json"), ContainsSubstring("traceEvents") && ContainsSubstring("sneak"));
}
