// Reloads of one build, beside the rest of the library.

#include "studio.hpp"
#include "support/catch.hpp"

#include <costate/detail/debug/source_files.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using Outcome = Reload::Outcome;

namespace {

std::ptrdiff_t count_open_files() {
    return std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
}

} // namespace

TEST_CASE_METHOD(Studio, "a thousand reloads leave no module mapped, and change nothing") {
    ask(Errand::add_sheep);
    const std::size_t mapped = count_mapped_modules();
    const std::ptrdiff_t files = count_open_files();
    std::size_t memory = 0;
    int reloads = 0;
    for (int count = 1; count <= 1000; ++count) {
        const Reload news = reload();
        if (news.outcome == Outcome::reloaded && news.text.find("old code") == std::string::npos)
            ++reloads;
        scheduler.tick(100ms);
        if (count == 500)
            memory = scheduler.peak_memory();
    }
    CHECK(reloads == 1000);
    CHECK(count_mapped_modules() == mapped);
    CHECK(count_open_files() == files);
    CHECK(scheduler.peak_memory() == memory);
    CHECK(world.bites == 20);
    CHECK(world.flock.begin()->meals == 142);
}

TEST_CASE_METHOD(Studio, "a reload waits for a state that is not listed to end") {
    ask(Errand::stray);
    const Reload refused = reload();
    CHECK(refused.outcome == Outcome::refused);
    CHECK_THAT(refused.text, ContainsSubstring("'straying'") &&
                                 EndsWith("The reload follows as soon as the game can be saved"));
    CHECK(play(1900ms) == Words{"stalk@1000"});
    CHECK(!reloader.value().poll());
    play(1100ms);
    CHECK(reloader.value().poll().value().outcome == Outcome::reloaded);
    CHECK(play(2s) == Words{"bite@5000", "howl@5000"});
}

TEST_CASE_METHOD(Studio, "a reload may restart a state, and the game's own saves still may not") {
    ask(Errand::count);
    play(200ms);
    CHECK_THAT(reload().text, ContainsSubstring("restarted: 'counting'") &&
                                  ContainsSubstring("Make that a Saved local"));
    play(200ms);
    CHECK_THROWS_WITH(saves.save(), ContainsSubstring("allow_restarts"));
}

TEST_CASE_METHOD(Studio, "a state that is frozen under another stays so through a reload") {
    play(2s);
    ask(Errand::interrupt);
    world.opener.stop();
    play(1s);
    CHECK_THAT(reload().text, StartsWith("reloaded: 3 states went on"));
    CHECK(play(10s) == Words{"open@10000", "bite@13000", "howl@13000"});
}

TEST_CASE_METHOD(Studio, "a hold that is no field lasts through reloads") {
    play(500ms);
    Hold first = world.wolf.hold();
    reload();
    Hold second = world.wolf.hold();
    reload();
    CHECK(play(1s).empty());
    first = {};
    CHECK(play(1s).empty());
    second = {};
    CHECK(play(1s) == Words{"stalk@3000"});
}

TEST_CASE_METHOD(Studio, "old code stays loaded until the next tick has thrown its fault") {
    ask(Errand::fail);
    world.extra.stop();
    const std::size_t mapped = count_mapped_modules();
    CHECK(reload().outcome == Outcome::reloaded);
    CHECK(count_mapped_modules() == mapped + 1);
    CHECK_THROWS(scheduler.tick(100ms));
    CHECK(play(0s) == Words{"calm@100"});
    CHECK(!reloader.value().poll());
    CHECK(count_mapped_modules() == mapped);
}

TEST_CASE_METHOD(Studio, "old code stays loaded for as long as something points into it") {
    const std::size_t mapped = count_mapped_modules();
    SECTION("a member of the game") {
        ask(Errand::leave_pointer);
        CHECK_THAT(reload().text, EndsWith("old code stays loaded, since a member of the game that "
                                           "is not among its fields points into it"));
        CHECK(std::string{world.motto} == "old words");
        world.motto = nullptr;
    }
    SECTION("a callback in a vector of the game") {
        ask(Errand::leave_callback);
        CHECK_THAT(reload().text, ContainsSubstring("since a member of the game"));
        CHECK(world.callbacks.at(0)() == 7);
        world.callbacks.clear();
    }
    SECTION("an object with virtual functions that such a vector owns") {
        ask(Errand::leave_effect);
        CHECK_THAT(reload().text, ContainsSubstring("since a member of the game"));
        CHECK(world.effects.at(0)->strength() == 8);
        world.effects.clear();
    }
    SECTION("a member of a roster, or anything else in the arena") {
        ask(Errand::leave_pointer);
        Roster<const char*> notes{scheduler};
        saves.ignore(notes);
        const char* const& note = notes.add() = std::exchange(world.motto, nullptr);
        CHECK_THAT(reload().text, ContainsSubstring("since an object of the scheduler"));
        CHECK(std::string{note} == "old words");
    }
    SECTION("an observer") {
        ask(Errand::observe);
        CHECK_THAT(reload().text, EndsWith("since an observer points into it"));
        CHECK(play(5s) == Words{"stalk@1000", "bite@5000", "howl@5000"});
        world.watch = {};
    }
    CHECK(count_mapped_modules() == mapped + 1);
    CHECK_THAT(reload().text, !ContainsSubstring("old code"));
    CHECK(count_mapped_modules() == mapped);
}

TEST_CASE_METHOD(Studio, "a function that the old code has posted runs before the reload") {
    ask(Errand::post);
    publish(first_module());
    CHECK(!reloader.value().poll());
    play(100ms);
    CHECK_THAT(wait_for_news().text, StartsWith("reloaded: 4 states went on") &&
                                         ContainsSubstring("'opening' (states.cpp:25) (x2)") &&
                                         !ContainsSubstring("old code"));
}

TEST_CASE_METHOD(Studio, "traces, names and saves outlast the code that they came from") {
    const Trace trace{scheduler};
    play(9s);
    const auto before = saves.save().doc;
    const std::string tree = to_string(scheduler);
    const std::string past = to_string(trace);
    const std::size_t mapped = count_mapped_modules();
    reload();
    CHECK(count_mapped_modules() == mapped);
    CHECK(to_string(scheduler) == tree);
    CHECK_THAT(to_string(trace), StartsWith(past));
    CHECK_THAT(to_mermaid(trace), ContainsSubstring("hunting"));

    play(3s);
    saves.load(before);
    CHECK(play(1s) == Words{"bite@10000", "howl@10000"});
}

TEST_CASE("the debugger shows a source as it was last saved") {
    const std::string path = EDITED_FILES "shown.txt";
    detail::debug::SourceFiles files;
    std::ofstream{path} << "co_await 1s;";
    std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - 1h);
    CHECK(files.lines_of(path) == Words{"co_await 1s;"});
    std::ofstream{path} << "co_await 2s;";
    CHECK(files.lines_of(path) == Words{"co_await 2s;"});
}

TEST_CASE_METHOD(FirstFiles, "a game is rewound after a reload, but never into the old code") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    World& world = rewind.make<World>(scheduler);
    Saves saves{scheduler, world};
    Reloader reloader{saves, world};
    scheduler.tick(2s);
    const Snapshot old = rewind.snapshot();
    publish(first_module());
    CHECK_THAT(reloader.poll().value().text, !ContainsSubstring("old code"));
    CHECK_THROWS_WITH(rewind.restore(old), ContainsSubstring("load"));

    const Snapshot fresh = rewind.snapshot();
    scheduler.tick(3s);
    CHECK(world.bites == 1);
    rewind.restore(fresh);
    CHECK(world.bites == 0);
    scheduler.tick(3s);
    CHECK(world.bites == 1);
}

TEST_CASE_METHOD(Studio, "the states go on when their Reloader is destroyed") {
    play(2s);
    SECTION("between ticks, while a build is under way") {
        save_edited("states.cpp", {{"\"bite\"", "\"nip\""}});
        std::filesystem::last_write_time(MODULE_FILE,
                                         std::filesystem::last_write_time(MODULE_FILE) - 1h);
        reloader.value().rebuild_on_save();
        CHECK(!reloader.value().poll());
        reloader.reset();
    }
    SECTION("in the middle of a reload") {
        const Watch watch = scheduler.observe([&](const Transition&) { reloader.reset(); });
        publish(first_module());
        CHECK(reloader.value().poll().value().outcome == Outcome::reloaded);
        CHECK(!reloader);
    }
    CHECK(play(3s) == Words{"bite@5000", "howl@5000"});
}

TEST_CASE_METHOD(FirstFiles, "a misuse of a Reloader is an error") {
    Scheduler scheduler;
    World world{scheduler};
    std::optional<Saves> saves;
    SECTION("a Saves with no fields") {
        saves.emplace(scheduler, Saves::by_hand);
        CHECK_THROWS_WITH(Reloader(*saves, world), ContainsSubstring("knows the game's fields"));
    }
    SECTION("another type of game") {
        saves.emplace(scheduler, world);
        CHECK_THROWS_WITH(Reloader(*saves, scheduler), ContainsSubstring("takes another type"));
    }
    SECTION("a poll at the wrong time") {
        saves.emplace(scheduler, world);
        Reloader reloader{*saves, world};
        const Watch watch = scheduler.observe([&](const Transition&) { reloader.poll(); });
        CHECK_THROWS_WITH(scheduler.tick(5s), ContainsSubstring("between ticks"));
        saves.reset();
        CHECK_THROWS_WITH(reloader.poll(), ContainsSubstring("had been destroyed"));
    }
}
