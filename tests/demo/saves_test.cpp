// Saving and loading the scenes: their files, and whole sessions.

#include "play/saved_types.hpp"
#include "play/saver.hpp"
#include "rig.hpp"
#include "sessions.hpp"
#include "support/catch.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <set>
#include <system_error>

using namespace demo;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

namespace {

/// Makes a scratch folder the current one, where quick saves go.
class InScratch : public Scratch {
public:
    InScratch() { std::filesystem::current_path(path("")); }
    InScratch(const InScratch&) = delete;
    InScratch& operator=(const InScratch&) = delete;
    ~InScratch() { std::filesystem::current_path(before_); }

private:
    std::filesystem::path before_ = std::filesystem::current_path();
};

/// A session as a window drives it, at 10 ticks a second.
struct Live {
    explicit Live(Arguments arguments = {})
        : session(at_ten(std::move(arguments)),
                  [this](std::string_view lines) { printed += lines; }) {}

    static Options at_ten(Arguments arguments) {
        arguments.emplace_back("--fps=10");
        return parse(arguments);
    }

    void step(int ticks) {
        for (; ticks > 0; --ticks)
            session.step();
    }

    void hold(Action action, int ticks) {
        session.feed(action, true);
        step(ticks);
        session.feed(action, false);
    }

    /// The fields of the game, and then those of each member of a roster.
    [[nodiscard]] Json data() const {
        const Json file = Json::parse(session.save_game());
        Json fields;
        for (const Json& holder : file.at("game").at("data"))
            if (!holder.contains("gone"))
                fields.push_back(holder.at("fields"));
        return fields;
    }

    std::string printed;
    Session session;
};

/// `save` with the value at `place` changed, as a player might edit it.
std::string edited(const std::string& save, const std::string& place, const Json& value) {
    Json file = Json::parse(save);
    file[Json::json_pointer{place}] = value;
    return file.dump();
}

} // namespace

TEST_CASE("a player who mashes the keys plays the same game through saves and loads") {
    const std::string scene = GENERATE("garden", "knight", "arena", "heroine", "keep");
    const auto play = [&](bool reloads) {
        Live live{{scene}};
        live.hold(Action::skip, 1);
        std::minstd_rand random{11};
        for (int tick = 0; tick < 300; ++tick) {
            const auto actions = live.session.entry().actions;
            const Action action = actions[random() % actions.size()];
            const bool down = (random() % 4 == 0) != (action == Action::right);
            live.session.feed(action, down && action != Action::rewind);
            if (reloads && tick % 7 == 0) {
                live.session.feed(Action::save, true);
                live.session.feed(Action::load, true);
            }
            live.step(1);
        }
        return live.printed + live.data().dump();
    };
    CHECK(play(true) == play(false));
}

TEST_CASE_METHOD(InScratch, "a bomb saved 0.733 s into its fuse goes off 1.267 s after loading") {
    const std::string walk = file("walk.txt", "0 press right\n1 release right\n");
    CHECK(about("bomb", run({"--script", walk, "--seconds=1.5", "--save=a"})) ==
          Lines{"0.000 waiting", "0.767 fuse"});
    CHECK(run({"--load=a", "--seconds=1.25"}).empty());
    CHECK(run({"--load=a", "--seconds=1.266"}) == "2.767 bomb Boom!\n");
    CHECK(run({"--load=a"}) == "2.767 bomb Boom!\n"); // it plays no tour
    CHECK(run({"--load=a", "--script", file("run.txt", "0.5 press left\n1 release left\n")}) ==
          "2.250 bomb waiting\n");
    CHECK(about("bomb", run({"--load=a", "--fps=1000"})) == Lines{"2.767 Boom!"});
}

TEST_CASE_METHOD(InScratch, "a tour that is cut in two by --save and --load prints the same") {
    const std::string scene = GENERATE("garden", "knight", "arena", "heroine", "keep");
    const Duration cut = scene == "keep" ? 65s : 3s;
    // The second script presses the keys that are down at the cut, so that they stay down.
    std::set<Action> down;
    std::string rest;
    for (const Command& command : parse_script(parse({scene}).scene->tour, "tour")) {
        if (command.at >= cut)
            rest += fmt::format("{:.6f} {} {}\n", Seconds{command.at - cut}.count(),
                                command.down ? "press" : "release", name_of(command.action));
        else if (command.down && !starts_scene(command.action))
            down.insert(command.action);
        else
            down.erase(command.action);
    }
    for (const Action action : down)
        rest.insert(0, fmt::format("0 press {}\n", name_of(action)));
    const std::string first = run({scene, "--save=a", fmt::format("--seconds={}", cut / 1s)});
    const std::string second = run({scene, "--load=a", "--script", file("rest.txt", rest)});
    CHECK_FALSE(second.empty());
    CHECK(first + second == run({scene}));
}

TEST_CASE_METHOD(InScratch, "a quick save outlasts a restart, another scene and the program") {
    {
        Live live;
        live.hold(Action::right, 10);
        CHECK(live.session.quick_save().message == "Saved garden.save");
        live.session.feed(Action::keep_scene, true);
        CHECK(live.session.quick_save().message == "Saved keep.save");
        live.session.feed(Action::next_scene, true);
        CHECK(live.session.quick_load().message == "Loaded garden.save");
        CHECK(live.session.now() == 1s);
    }
    Live live;
    CHECK_FALSE(live.session.quick_load().failed);
    live.step(20);
    CHECK(about("bomb", live.printed) == Lines{"0.000 waiting", "2.800 Boom!"});
}

TEST_CASE_METHOD(InScratch, "a rewind goes back as far as a load, and a save holds what it undid") {
    Live live;
    live.hold(Action::right, 10);
    live.step(20);
    live.session.feed(Action::rewind, true);
    live.step(10);
    REQUIRE_FALSE(live.session.quick_save().failed); // with the blown bomb back
    live.session.feed(Action::rewind, false);
    live.step(30);
    REQUIRE_FALSE(live.session.quick_load().failed);
    live.step(10);
    CHECK(live.session.now() == 3s);
    live.hold(Action::rewind, 50);
    CHECK(live.session.now() == 2s);
    live.step(10);
    CHECK(about("bomb", live.printed) == Lines{"0.000 waiting", "0.800 fuse", "2.800 Boom!",
                                               "2.800 Boom!", "2.800 Boom!", "2.800 Boom!"});
}

TEST_CASE_METHOD(InScratch, "after a load the keys that are held now count, not the save's") {
    Live live{{"knight"}};
    const auto x = [](const Live& of) {
        return of.data().at(0).at("knight/position").at("x").get<float>();
    };
    live.session.feed(Action::right, true);
    live.step(2);
    live.session.quick_save();
    const float saved_x = x(live);
    const auto moved_after_load = [&] {
        REQUIRE_FALSE(live.session.quick_load().failed);
        live.step(2);
        return x(live) - saved_x;
    };
    CHECK(moved_after_load() == Catch::Approx(0.6));
    live.session.feed(Action::right, false);
    CHECK(moved_after_load() == 0);
    live.session.feed(Action::left, true);
    CHECK(moved_after_load() == Catch::Approx(-0.6));

    Live started{{"knight", "--load=knight.save"}};
    started.step(2);
    CHECK(x(started) == saved_x);
}

TEST_CASE_METHOD(InScratch, "a key that is held only at a load is no press") {
    Live live{{"knight"}};
    live.session.quick_save();
    live.session.feed(Action::attack, true);
    live.session.feed(Action::defend, true);
    live.printed.clear();
    REQUIRE_FALSE(live.session.quick_load().failed);
    live.step(2);
    CHECK(about("combat", live.printed) == Lines{"0.000 defend"});
}

TEST_CASE_METHOD(InScratch, "a recording replays its saves and loads, and uses no file for them") {
    Live live{{"--record=r.txt"}};
    live.hold(Action::right, 10);
    live.session.quick_save();
    live.step(20);
    live.session.quick_load();
    live.step(20);
    live.session.save();
    CHECK(about("bomb", live.printed) ==
          Lines{"0.000 waiting", "0.800 fuse", "2.800 Boom!", "2.800 Boom!"});
    std::filesystem::rename("garden.save", "kept.save");
    CHECK(run({"--fps=10", "--script=r.txt", "--seconds=5"}) == live.printed);
    CHECK_FALSE(std::filesystem::exists("garden.save"));

    SECTION("a save from another play is refused, unless the play started from it") {
        std::filesystem::copy("kept.save", "garden.save");
        CHECK(Live{{"--record=r.txt"}}.session.quick_load().message ==
              "cannot load garden.save: it is from another play, so the recording could not replay "
              "it; start with --load instead");
        Live loaded{{"--record=r.txt", "--load=garden.save"}};
        loaded.step(20);
        CHECK_FALSE(loaded.session.quick_load().failed);
        loaded.step(20);
        CHECK(loaded.session.quick_save().message ==
              "cannot write garden.save: this play needs it for --load; give that another file");
        CHECK(loaded.printed == "2.800 bomb Boom!\n2.800 bomb Boom!\n");
        CHECK(run({"--fps=10", "--script=r.txt", "--load=garden.save"}) == loaded.printed);
    }
}

TEST_CASE_METHOD(InScratch, "a file that cannot be loaded is named, and changes nothing") {
    run({"keep", "--seconds=0", "--save=keep"});
    run({"--seconds=1", "--save=good"});
    const std::string good = read_save("good");

    Live live;
    live.hold(Action::right, 10);
    const auto refusal_of = [&](const std::string& text) {
        Output{"garden.save"}.write(text);
        const Session::Outcome outcome = live.session.quick_load();
        CHECK(outcome.failed);
        CHECK(refusal([] { run({"--load=garden.save"}); }) == outcome.message);
        CHECK_THAT(outcome.message, StartsWith("cannot load garden.save: "));
        return outcome.message.substr(outcome.message.find(": ") + 2);
    };
    CHECK(live.session.quick_load().message ==
          "cannot read garden.save: " + std::generic_category().message(ENOENT));
    CHECK(refusal_of("") == "it is empty");
    for (const std::size_t size : {std::size_t{1}, good.size() / 2, good.size() - 2})
        CHECK_THAT(refusal_of(good.substr(0, size)),
                   StartsWith("it is damaged or cut short: parse error at line "));
    CHECK(refusal_of("{}") == "it has no string \"scene\", as a save of F5 or --save has");
    CHECK(refusal_of(edited(good, "/game", 1)) ==
          "it has no object \"game\", as a save of F5 or --save has");
    CHECK(refusal_of(edited(good, "/held/0", "fire")) ==
          "its \"held\" has 'fire'; the garden scene has left, right, up, down, rewind");
    CHECK(refusal_of("0 press right\n") == "it is not a save; F5 and --save write those");
    CHECK(refusal_of(std::string(largest_save + 1, ' ')) == "it is larger than the limit of 4 MiB");
    CHECK(refusal_of(read_save("keep")) ==
          "it is a save of the scene 'keep', not of 'garden'; load it in its own");
    CHECK_THAT(refusal_of(edited(good, "/game/version", 99)), ContainsSubstring("99"));
    CHECK_THAT(refusal_of(edited(good, "/game/data/0/fields/player~1health", "3")),
               ContainsSubstring("'player/health'"));
    // Only the replay finds this.
    CHECK_THAT(refusal_of(edited(good, "/game/machines/0/frame/state", "demo::fainted")),
               ContainsSubstring("all machines are stopped"));

    live.hold(Action::rewind, 1);
    CHECK(live.session.now() == 900ms);
    live.step(20);
    CHECK(about("bomb", live.printed) == Lines{"0.000 waiting", "0.800 fuse", "2.800 Boom!"});
}

TEST_CASE_METHOD(InScratch, "a field of the wrong type is refused by name") {
    const std::string scene = GENERATE("garden", "knight", "arena", "heroine", "keep");
    Live live{{scene}};
    live.step(30);
    const std::string good = live.session.save_game();
    const Json before = live.data();
    REQUIRE(before.at(0).size() > 2);
    for (const auto& field : before.at(0).items()) {
        if (field.value() == "Roster")
            continue;
        const auto place = Json::json_pointer{"/game/data/0/fields"} / field.key();
        Output{scene + ".save"}.write(edited(good, place.to_string(), Json::object({{"a", 1}})));
        CHECK_THAT(live.session.quick_load().message, ContainsSubstring("'" + field.key() + "'"));
    }
    CHECK(live.data() == before);
}

TEST_CASE_METHOD(InScratch, "a save loads after an editor has changed a value and the encoding") {
    run({"--seconds=0", "--save=a"});
    const std::string text = edited(read_save("a"), "/game/data/0/fields/player~1health", 0);
    std::string utf16 = "\xff\xfe";
    for (const char letter : text)
        utf16 += {letter, '\0'};
    for (const std::string& bytes : {"\xef\xbb\xbf\r\n" + text + "\r\n", utf16})
        CHECK(run({"--load", file("b", bytes)}) == "0.000 player fainted\n");
}

TEST_CASE_METHOD(InScratch, "a save replaces the one that was loaded, but no other file") {
    const std::string script = "0 press right\n1 release right\n";
    run({"--script", file("garden.save", script), "--seconds=1", "--save=a"});
    run({"--load=a", "--save=a", "--seconds=1"});
    CHECK(run({"--load=a", "--seconds=1"}) == "2.767 bomb Boom!\n");

    CHECK(refusal([] { run({"--script=garden.save", "--save=garden.save"}); }) ==
          "--script and --save both name garden.save; give each its own file");
    CHECK(refusal([] { run({"--load=a", "--save=a", "--record=r.txt"}); }) ==
          "--load and --save both name a; give each its own file");
    CHECK(refusal([] { run({"--load=a", "--record=a"}); }) ==
          "--load and --record both name a; give each its own file");
    CHECK(Live{{"--script=garden.save"}}.session.quick_save().message ==
          "cannot write garden.save: this play needs it for --script; give that another file");
    CHECK(refusal([] { run({"--load=missing", "--record=garden.save"}); }) ==
          "cannot read missing: " + std::generic_category().message(ENOENT));
    CHECK(read_save("garden.save") == script);
}

TEST_CASE_METHOD(InScratch, "a quick save that cannot be written is not recorded") {
    std::filesystem::create_directory("garden.save");
    Live live{{"--record=r.txt"}};
    const Session::Outcome outcome = live.session.quick_save();
    CHECK(outcome.failed);
    CHECK_THAT(outcome.message, StartsWith("cannot write garden.save: "));
    CHECK(read_script("r.txt").empty());
}

TEST_CASE_METHOD(InScratch, "the swarm is not saved, and a script loads only what it can") {
    CHECK(refusal([] { parse({"swarm", "--save=a"}); }) ==
          "the swarm cannot be saved; leave out --save, or name another scene");
    CHECK(refusal([] { parse({"swarm", "--load=a"}); }) ==
          "the swarm cannot be saved; leave out --load, or name another scene");

    Live live{{"heroine", "--count=4", "--save=a"}};
    live.session.feed(Action::next_scene, true);
    CHECK(live.session.quick_save().message ==
          "cannot write swarm.save: the swarm cannot be saved");
    CHECK(live.session.quick_load().message == "cannot load swarm.save: the swarm cannot be saved");
    CHECK_THROWS_WITH(live.session.save(), "cannot write a: the swarm cannot be saved");
    CHECK(std::filesystem::is_empty("."));

    Output{"s.txt"}.write("0 press save\n1 press next_scene\n2 press load\n");
    CHECK_THAT(refusal([] { run({"swarm", "--script=s.txt"}); }),
               StartsWith("s.txt:1: the swarm scene has no action 'save'"));
    CHECK(refusal([] { run({"--script=s.txt"}); }) ==
          "s.txt:3: the knight scene has no save to load; press save before this, or start with "
          "--load");
}
