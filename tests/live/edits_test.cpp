// Each edit is saved to a file, compiled and loaded. The wolf stalks at 1 s and bites at 5 s.

#include "studio.hpp"
#include "support/catch.hpp"

#include <filesystem>
#include <fstream>
#include <thread>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using Outcome = Reload::Outcome;

TEST_CASE_METHOD(Studio, "an edited number applies to the state that is running") {
    CHECK(play(2s) == Words{"stalk@1000"});
    const Reload reload = edit({{"bite = 1", "bite = 7"}}, "tuning.hpp");
    CHECK(reload.outcome == Outcome::reloaded);
    CHECK(reload.text == "reloaded: 3 states went on, and 0 restarted\n"
                         "  went on: 'hunting' (states.cpp:18)\n"
                         "  went on: 'opening' (states.cpp:25)\n"
                         "  went on: 'running_errands' (states.cpp:71)");
    CHECK(play(3s) == Words{"bite@5000", "howl@5000"});
    CHECK(world.bites == 7);
    CHECK(!reloader.value().poll());
}

TEST_CASE_METHOD(Studio, "an edited duration applies to the wait that is running") {
    play(2s);
    const auto before = saves.save().doc;
    world.wolf.set_speed(2);
    world.opener.pause();
    CHECK(edit({{"race(4s", "race(7s"}, {"over(8s", "over(1500ms"}}).outcome == Outcome::reloaded);
    // It has spent 1 s of the 7 s, and spends the rest twice as fast.
    CHECK(play(3s) == Words{"bite@5000", "howl@5000"});
    // The door has spent more than all of its time.
    CHECK(world.door == 0.25F);
    world.opener.resume();
    CHECK(play(100ms) == Words{"open@5000"});
    CHECK(world.door == 1);

    // In a load of the game's own, a wait keeps its saved length.
    saves.load(before);
    CHECK(play(3s) == Words{"bite@5000", "howl@5000"});
    CHECK(world.door == 0.625F);
}

TEST_CASE_METHOD(Studio, "a new line, a new branch and a new state take effect") {
    play(2s);
    const Reload reload =
        edit({{"State hunting(", "State fleeing() {\nsay(\"flee\");\nco_await 1s;\n}\n"
                                 "State hunting("},
              {"never());\n    world.bites",
               "never(), on(world.alarm, fleeing));\nsay(\"leap\");\nworld.bites"},
              {"states<hunting>", "states<hunting, fleeing>"}});
    CHECK_THAT(reload.text, StartsWith("reloaded: 3 states went on, and 0 restarted\n"));
    const auto before = saves.save().doc;
    CHECK(play(3s) == Words{"leap@5000", "bite@5000", "howl@5000"});

    saves.load(before);
    world.alarm.send();
    CHECK(play(100ms) == Words{"flee@2000"});
    CHECK_THAT(saves.save().doc.dump(), ContainsSubstring("fleeing"));
}

TEST_CASE_METHOD(Studio, "a new wait above the running one restarts that state alone") {
    play(2s);
    const Reload reload = edit({{"say(\"howl\");", "say(\"howl\"); co_await next_frame();"}});
    CHECK(reload.outcome == Outcome::reloaded);
    CHECK_THAT(reload.text,
               StartsWith("reloaded: 2 states went on, and 1 restarted\n"
                          "  restarted: 'hunting' (states.cpp:15), since the replay of 'hunting' "
                          "awaited next_frame, where the save has after"));
    CHECK(play(100ms) == Words{"howl@2000"});
    CHECK(world.door == 2.1F / 8);
}

TEST_CASE_METHOD(Studio, "a new timer above the running one is not taken for it") {
    play(500ms);
    CHECK_THAT(edit({{"say(\"howl\");", "co_await 2s;\nsay(\"howl\");"}}).text,
               StartsWith("reloaded: 2 states went on, and 1 restarted\n") &&
                   ContainsSubstring("this may not be the wait that was running"));
    CHECK(play(3s) == Words{"howl@2500", "stalk@3500"});
}

TEST_CASE_METHOD(Studio, "a running state goes on once an edit lists it") {
    ask(Errand::stray);
    play(500ms);
    CHECK_THAT(reload().text, ContainsSubstring("Add list.states<straying>()"));
    CHECK_THAT(edit({{"states<hunting>", "states<hunting, straying>"},
                     {"co_await 2s;", "co_await 2s;\nsay(\"home\");"}})
                   .text,
               StartsWith("reloaded: 4 states went on") && !ContainsSubstring("old code"));
    CHECK(play(2s) == Words{"stalk@1000", "home@2000"});
}

TEST_CASE_METHOD(Studio, "a build starts when a header that was missing is made") {
    std::filesystem::remove(EDITED_FILES "extra.hpp");
    CHECK_THAT(edit({{"// Only the", "#include \"extra.hpp\"\n//"}}, "tuning.hpp").text,
               ContainsSubstring("do not compile"));
    std::ofstream{EDITED_FILES "extra.hpp"} << "#error made\n";
    CHECK_THAT(wait_for_news().text, ContainsSubstring("made"));
}

TEST_CASE_METHOD(Studio, "a renamed state goes on once it is listed under its old name") {
    play(2s);
    const Reload unlisted = edit({{"hunting", "prowling"}});
    CHECK(unlisted.outcome == Outcome::refused);
    CHECK_THAT(unlisted.text, StartsWith("not reloaded: ") && ContainsSubstring("hunting"));
    CHECK(play(4s) == Words{"bite@5000", "howl@5000", "stalk@6000"});

    const Reload renamed =
        edit({{"hunting", "prowling"}, {"states<prowling>()", "state<prowling>(\"hunting\")"}});
    CHECK_THAT(renamed.text, ContainsSubstring("went on: 'prowling' (states.cpp:18)"));
    CHECK(play(4s) == Words{"open@8000", "bite@10000", "howl@10000"});
}

TEST_CASE_METHOD(Studio, "the latest of two saves in a row is the one that is loaded") {
    play(2s);
    reloader.value().rebuild_on_save();
    save_edited("states.cpp", {{"\"bite\"", "\"nip\""}});
    std::this_thread::sleep_for(50ms); // only to make it likely that the poll starts a build
    CHECK(!reloader.value().poll());
    CHECK(edit({{"\"bite\"", "\"gulp\""}}).outcome == Outcome::reloaded);
    CHECK(play(3s) == Words{"gulp@5000", "howl@5000"});
}

TEST_CASE_METHOD(Studio, "after each failure the old code goes on from where it was") {
    ask(Errand::lend);
    play(2s);
    reload(); // a history loses what `say` asked when it is first replayed
    const Hold hold = world.opener.hold();
    const auto before = saves.save().doc;
    const std::size_t mapped = count_mapped_modules();
    const auto check_refused = [&](const Reload& reload, const std::string& cause) {
        CHECK(reload.outcome == Outcome::refused);
        CHECK_THAT(reload.text, StartsWith("not reloaded: ") && ContainsSubstring(cause));
        CHECK(saves.save().doc == before);
        CHECK(count_mapped_modules() == mapped);
        CHECK(!reloader.value().poll());
    };

    for (const std::size_t size : {std::size_t{0}, std::size_t{5000}, first_module().size() - 1}) {
        publish(first_module().substr(0, size));
        check_refused(wait_for_news(), "is only half written");
    }
    publish(std::string(64, 'x') + first_module().substr(64));
    check_refused(wait_for_news(), "the states cannot be loaded");

    const Reload broken = edit({{"co_await 1s;", "co_await one_second;"}});
    check_refused(broken, "the states do not compile\n");
    CHECK_THAT(broken.text, ContainsSubstring("states.cpp:16:") && ContainsSubstring("one_second"));

    check_refused(
        edit({{"namespace {", "void roar(int);\nnamespace {"}, {"say(\"bite\")", "roar(1)"}}),
        "the states use roar(int), which neither they nor the running game have");
    check_refused(edit({{"COSTATE_LIVE_STATES(list_states, start_game);",
                         "auto* list = &list_states;\nauto* start = &start_game;"}}),
                  "no file of states has COSTATE_LIVE_STATES");
    check_refused(edit({{"int hunger)", "int hunger, bool)"},
                        {"world, hunger)", "world, hunger, true)"},
                        {"world, 1)", "world, 1, true)"}}),
                  "hunting");
    check_refused(
        edit({{"namespace {", "void say(const char*) {}\nnamespace {"}}),
        "the states define say(char const*), but would use the one that the running game");
    check_refused(edit({{"say(\"stalk\");", "if (hunger > 0) throw Error{\"oops\"};"}}),
                  "threw \"oops\"");
    // Only the replay finds that the borrower's local has gone, when the old machines have stopped.
    check_refused(edit({{"Saved<int> coins = 5;", "co_await next_frame(); Saved<int> coins = 5;"}}),
                  "'borrowing'");

    CHECK(play(3s) == Words{"repaid@3100", "bite@5000", "howl@5000"});
}

TEST_CASE_METHOD(Studio, "a change to a header of the game asks for a restart") {
    play(2s);
    // It would be heard if any of the new code ran.
    const Reload reload = edit({{"int volume = 1;", "int pitch = 0; int volume = 1;"},
                                {"int volume_of", "inline int heard = (say(\"new\"), 0);\n"
                                                  "int volume_of"}},
                               "voice.hpp");
    CHECK(reload.outcome == Outcome::needs_restart);
    CHECK_THAT(reload.text,
               StartsWith("not reloaded: the game itself was built with another ") &&
                   ContainsSubstring("voice.hpp, so its data may have moved. Rebuild and restart"));
    CHECK(play(3s) == Words{"bite@5000", "howl@5000"});

    // A second game, as for a load, starts in the code that fits.
    Scheduler other_scheduler;
    World other{other_scheduler};
    Saves other_saves{other_scheduler, other};
    Reloader other_reloader{other_saves, other};
    CHECK(other.wolf.running());
    CHECK(other_reloader.poll().value().outcome == Outcome::needs_restart);

    CHECK(edit({}, "voice.hpp").outcome == Outcome::reloaded);
}

TEST_CASE_METHOD(Studio, "old code that the system does not unload is an error") {
    const Reload first = edit({{"say(\"stalk\");", "thread_local const Tantrum kept;"},
                               {"struct Tantrum {\n    ~Tantrum() { say(\"calm\"); }\n};", ""},
                               {"namespace {", "namespace {\nstruct Tantrum { ~Tantrum() {} };"}});
    CHECK_THAT(first.text, !ContainsSubstring("error"));
    play(2s);
    CHECK_THAT(reload().text, ContainsSubstring("error: the system has not unloaded the old code"));
}
