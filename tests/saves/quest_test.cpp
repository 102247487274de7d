// The listings of docs/saves.md, and the recipe for a save point.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/save_test.hpp>

#include <memory>
#include <string>
#include <utility>

namespace quest {
namespace {

using namespace costate;
using namespace std::chrono_literals;

// listing: game
struct Wolf {
    explicit Wolf(Scheduler& scheduler) : brain(scheduler) {}
    void fields(auto& f) { f("brain", brain); }

    Machine brain;
};

struct Farm {
    void fields(auto& f) {
        f("sheep", sheep);
        f("wolves", wolves);
        f("night", night);
    }

    Scheduler scheduler;
    int sheep = 12;
    Roster<Wolf> wolves{scheduler};
    Machine night{scheduler};
};

State hunting(Farm& farm, Wolf& wolf) {
    const int prey = farm.sheep > 10 ? 2 : 1;
    co_await 3s;
    farm.sheep -= prey;
    farm.wolves.erase(wolf);
}

State nightfall(Farm& farm) {
    Wolf& wolf = farm.wolves.add();
    wolf.brain.go(hunting, farm, wolf);
    co_await on(2s, nightfall, farm);
}

struct Game {
    Game() {
        saves.states<hunting, nightfall>();
        farm.night.go(nightfall, farm);
    }

    std::string save() const { return saves.save().doc.dump(); }
    void load(const std::string& text) { saves.load(nlohmann::json::parse(text)); }

    Farm farm;
    Saves saves{farm.scheduler, farm}; // after the fields, and before any state
};
// end listing

TEST_CASE("a wolf takes the prey that it chose before the save") {
    Game first;
    first.farm.scheduler.tick(4500ms);
    Game second;
    second.load(first.save());
    CHECK(second.farm.sheep == 10);
    CHECK(second.farm.wolves.size() == 2);
    second.farm.scheduler.tick(499ms);
    CHECK(second.farm.sheep == 10);
    second.farm.scheduler.tick(1ms);
    CHECK(second.farm.sheep == 8);
    second.farm.scheduler.tick(2s);
    CHECK(second.farm.sheep == 7);
}

TEST_CASE("an hour of members that come and go leaves a save no larger") {
    Game game;
    game.farm.scheduler.tick(60s);
    const std::size_t early = game.save().size();
    for (int minute = 0; minute < 60; ++minute)
        game.farm.scheduler.tick(60s);
    CHECK(game.save().size() < 2 * early);
}

// listing: swap
void load(std::unique_ptr<Game>& game, const std::string& text) {
    auto loaded = std::make_unique<Game>();
    loaded->load(text); // if this throws, the old game goes on
    game = std::move(loaded);
}
// end listing

TEST_CASE("a load into a second game loses nothing if it is refused") {
    auto game = std::make_unique<Game>();
    game->farm.scheduler.tick(4500ms);
    const std::string text = game->save();
    CHECK_THROWS_AS(load(game, "{}"), Error);
    CHECK(game->save() == text);
    load(game, text);
    CHECK(game->save() == text);
}

// listing: test
struct FarmTest final : testkit::SavedGame {
    Saves& saves() override { return game.saves; }
    void step(int /*tick*/) override { game.farm.scheduler.tick(250ms); }

    Game game;
};

TEST_CASE("the farm can be saved at any tick") {
    const auto failure = testkit::save_test([] { return std::make_unique<FarmTest>(); }, 60);
    INFO((failure ? to_string(*failure) : ""));
    CHECK(!failure);
}
// end listing

template <int Laps>
State tracking(Farm& farm, Id quarry) {
    for (int lap = 0; lap < Laps; ++lap)
        co_await 1s;
    farm.wolves.erase(farm.wolves.at(quarry));
}

TEST_CASE(
    "a patch that shortens a loop is refused, and its replay finds a member that never left") {
    Farm old;
    Saves old_saves{old.scheduler, old};
    old_saves.state<tracking<3>>("tracking");
    old.night.go(tracking<3>, old, old.wolves.id_of(old.wolves.add()));
    old.scheduler.tick(2500ms);

    Farm patched;
    Saves saves{patched.scheduler, patched};
    saves.state<tracking<2>>("tracking");
    CHECK_THROWS_WITH(
        saves.load(old_saves.save().doc),
        Catch::Matchers::ContainsSubstring("'tracking' ended, where the save has after"));
    CHECK(patched.wolves.size() == 1);
}

struct Track {
    void fields(auto& f) {
        f("lap", lap);
        f("judge", judge);
    }

    Scheduler scheduler;
    Stopwatch lap;
    Machine judge{scheduler};
    Saves saves{scheduler, *this};
};

State judging(Track& timed) {
    const Stopwatch first_lap = timed.lap;
    co_await until([&] { return first_lap.elapsed() > 5s; });
}

TEST_CASE(
    "a copy of a stopwatch that has been started again is refused, and not taken for the new one") {
    Track timed;
    timed.saves.states<judging>();
    timed.lap = timed.judge.stopwatch();
    timed.judge.go(judging, timed);
    timed.scheduler.tick(1s);
    CHECK(timed.saves.load(timed.saves.save().doc).empty());
    timed.lap = timed.judge.stopwatch();
    CHECK_THROWS_WITH(timed.saves.load(timed.saves.save().doc),
                      Catch::Matchers::ContainsSubstring("Saved<Stopwatch>"));
}

struct Story {
    void fields(auto& f) {
        f("wants_save", wants_save);
        f("potions", potions);
        f("script", script);
    }

    Scheduler scheduler;
    bool wants_save = false;
    int potions = 0;
    Machine script{scheduler};
    Saves saves{scheduler, *this};
    std::string file;
};

// listing: save_point
Task<> save_point(Story& story) {
    story.wants_save = true;
    co_await next_frame();
}

State shrine(Story& story) {
    co_await 1s;
    ++story.potions;
    co_await save_point(story);
    co_await 1s;
    --story.potions;
}

void frame(Story& story, Duration dt) {
    story.scheduler.tick(dt);
    if (std::exchange(story.wants_save, false))
        story.file = story.saves.save().doc.dump();
}
// end listing

TEST_CASE("a script goes on from its save point, and does not save there again") {
    Story story;
    story.saves.states<shrine>();
    story.script.go(shrine, story);
    frame(story, 1s);
    frame(story, 2s);
    REQUIRE(story.potions == 0);
    story.saves.load(nlohmann::json::parse(std::exchange(story.file, {})));
    frame(story, 999ms);
    CHECK(story.potions == 1);
    frame(story, 1ms);
    CHECK(story.potions == 0);
    CHECK(story.file.empty());
}

} // namespace
} // namespace quest
