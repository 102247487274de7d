// What cannot be exact is refused, with its cause.

#include "play.hpp"

#include <costate/time_group.hpp>

#include <optional>

namespace exactness {
namespace {

State charging(Game& game) {
    int charge = 0;
    co_await race(1s, each_frame([&](float) { ++charge; }));
    game.note(charge);
}

TEST_CASE("a save is refused for a plain local that has changed during a wait") {
    Play play{EITHER_WAY};
    play.start<charging>();
    play.run(8);
    CHECK_THROWS_WITH(play.save(), ContainsSubstring("changed_local in 'charging'") &&
                                       ContainsSubstring("Saved"));
}

State escorting(Game& game, Machine ward) {
    for (int lap = 0; lap < 2'000; ++lap) {
        game.number = ward.running() ? lap : -1;
        co_await 100ms;
    }
}

TEST_CASE("a state that is allowed to start again keeps the Machine that it was given") {
    Play play{EITHER_WAY};
    play.saver.states<escorting, idle>();
    play.saver.allow_restarts();
    play.game.a.go(escorting(play.game, play.game.scheduler.spawn(idle, play.game)));
    play.run(1'100);
    CHECK(play.load(play.save()) == "too_long");
    play.run(3);
    CHECK(play.game.number == 3);
}

template <class Object>
void check_is_missed(Play& play, const Object& object, const char* words) {
    CHECK_THROWS_WITH(play.save(), ContainsSubstring(std::string{words} + " is not in the save") &&
                                       ContainsSubstring("saves.ignore"));
    play.saver.ignore(object);
    CHECK(play.load(play.save()).empty());
}

State timing(Stopwatch& watch) {
    watch = co_await stopwatch();
}

TEST_CASE("a save is refused for an object that it would lose, unless that is ignored") {
    Play play{EITHER_WAY};
    Scheduler& scheduler = play.game.scheduler;
    const Signal<> holds_nothing{scheduler};
    Stopwatch watch;
    CHECK_NOTHROW(play.save());

    Mailbox<int> rewards{scheduler};
    rewards.send(500);
    check_is_missed(play, rewards, "a Mailbox");
    const Input<Key> input{scheduler};
    check_is_missed(play, input, "an Input");
    const Semaphore tokens{scheduler, 1};
    check_is_missed(play, tokens, "a Semaphore");
    const Property<int> score{scheduler, 0};
    check_is_missed(play, score, "a Property");
    const TimeGroup group{scheduler};
    check_is_missed(play, group, "a TimeGroup");
    const Roster<Squad> reserves{scheduler};
    check_is_missed(play, reserves, "a Roster");
    scheduler.spawn(timing, watch).detach();
    play.run(1);
    check_is_missed(play, watch, "a Stopwatch");
    CHECK(rewards.try_take() == 500);
}

State equipped(Game& game) {
    const Input<Key> input{game.scheduler};
    const Semaphore tokens{game.scheduler, 1};
    const Property<int> score{game.scheduler, 5};
    const TimeGroup group{game.scheduler};
    const Stopwatch watch = co_await stopwatch();
    co_await 200ms;
    game.note(score.get() + static_cast<int>(watch.elapsed() / 1ms));
}

TEST_CASE("a state's own objects are saved with it") {
    CHECK(log_through_saves<equipped>(EITHER_WAY, 3) == "200: 205");
}

State link(State next) {
    co_await 1ms;
    co_yield std::move(next);
}

TEST_CASE("a save is refused for a chain of states that is too long to load") {
    Play play{EITHER_WAY};
    play.saver.states<link, idle>();
    State chain = idle(play.game);
    for (int length = 0; length < 30'000; ++length)
        chain = link(std::move(chain));
    play.game.a.go(std::move(chain));
    CHECK_THROWS_WITH(play.save(),
                      ContainsSubstring("save was refused") && ContainsSubstring("nest"));
}

/// It is no field, and has no names.
std::vector<std::unique_ptr<Machine>> bombs;

State bombing(Game& game) {
    bombs.push_back(std::make_unique<Machine>(game.scheduler));
    co_await never();
}

TEST_CASE("a load is refused if its replay leaves a Machine that the save does not have") {
    Play play{EITHER_WAY};
    const auto tidy = on_exit([] { bombs.clear(); });
    play.start<bombing>();
    bombs.clear();
    CHECK_THROWS_WITH(play.load(play.save()), ContainsSubstring("a Machine that outlives it"));
}

State posting(Game& game, std::optional<Mailbox<int>>& box) {
    box.emplace(game.scheduler);
    co_await never();
}

TEST_CASE("the same holds for the library's other objects") {
    Play play{Way::by_hand};
    std::optional<Mailbox<int>> box;
    play.saver.states<posting>();
    play.game.a.go(posting, play.game, box);
    box.reset();
    Names names = play.names();
    names.add("box", box);
    const Json doc = play.saver.save(names).doc;
    CHECK_THROWS_WITH(play.saver.load(doc, names, [] {}),
                      ContainsSubstring("a Mailbox that outlives it"));
}

State drilling(Game& game) {
    const auto leave = on_exit([&] { game.note("left"); });
    Soldier& soldier = *game.squads.add().soldiers.begin();
    co_await 300ms;
    game.note(soldier.hp);
}

TEST_CASE("a load that is refused before its replay changes nothing") {
    Play other;
    other.start<drilling>();
    other.game.squads.add();
    other.game.route = Route(50);
    other.run(2);
    Json doc = Json::parse(other.save());
    std::string cause;
    const std::string_view way = GENERATE("a state that is not listed", "a field of another type",
                                          "damage", "a save that was made by hand");
    CAPTURE(way);
    if (way == "a state that is not listed") {
        doc.at("machines").at(0).at("frame").at("state") = "gone";
        cause = "'gone', which is not listed";
    } else if (way == "a field of another type") {
        std::string text = doc.dump();
        doc = Json::parse(text.replace(text.rfind("\"hp\":10"), 7, "\"hp\":\"ten\""));
        cause = "hp' has";
    } else if (way == "damage") {
        doc.at("events") = 1;
        cause = "damaged";
    } else {
        doc = Json::parse(Play{Way::by_hand}.save()).at("doc");
        cause = "load(doc, names, restore)";
    }

    Play play{Way::fields, 1};
    play.start<drilling>();
    play.game.bell.send();
    const std::string before = play.save();
    const int soldiers = Soldier::count;
    const int* cells = play.game.route.data();
    CHECK_THROWS_WITH(play.saver.load(doc), ContainsSubstring(cause));
    CHECK(play.save() == before);
    CHECK(Soldier::count == soldiers);
    CHECK(play.game.route.data() == cells);
    CHECK(play.run(3) == "300: 10; 300: left");
}

/// States read it, and no save has it.
bool is_raining = false;

State sheltering(Game& game) {
    game.squads.add();
    if (is_raining)
        co_await game.bell;
    co_await 200ms;
    game.note("out");
}

TEST_CASE("a load that its replay refuses stops all machines, and another load can follow") {
    Play play;
    play.start<sheltering, idle>();
    play.game.b.go(idle, play.game);
    const std::string file = play.save();
    is_raining = true;
    CHECK_THROWS_WITH(play.load(file), ContainsSubstring("all machines are stopped") &&
                                           ContainsSubstring("diverged in 'sheltering'") &&
                                           ContainsSubstring("add all that it reads to fields"));
    is_raining = false;
    CHECK(!play.game.a.running());
    CHECK(!play.game.b.running());
    CHECK(play.run(3).empty());

    play.load(file);
    CHECK(play.run(2) == "200: out");
    CHECK(Soldier::count == 1);
}

} // namespace
} // namespace exactness
