#pragma once

// One small game with no marks, which can be saved through its fields or by hand.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/guards.hpp>
#include <costate/save_test.hpp>
#include <costate/sync.hpp>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace exactness {

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

enum class Key { fire, left, right };
using Route = std::vector<int>;
using Stock = std::map<std::string, int>;

struct Soldier {
    explicit Soldier(Scheduler& scheduler) : brain(scheduler) { ++count; }
    Soldier(const Soldier&) = delete;
    Soldier& operator=(const Soldier&) = delete;
    ~Soldier() { --count; }

    void fields(auto& f) { f("hp", hp), f("brain", brain); }

    /// How many there are in the process.
    static inline int count = 0;
    int hp = 10;
    /// It is no field.
    int badge = 0;
    Machine brain;
};

struct Squad {
    explicit Squad(Scheduler& scheduler)
        : soldiers(scheduler), leader(soldiers.id_of(soldiers.add())) {}

    Roster<Soldier> soldiers;
    Id leader;
};

void fields(auto& f, Squad& squad) {
    f("soldiers", squad.soldiers), f("leader", squad.leader);
}

struct Data {
    std::string log;
    int number = 0;
    Route route{1, 2, 3};
    Stock stock{{"ale", 1}, {"bread", 2}, {"cheese", 3}};
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Data, log, number, route, stock)

struct Game : Data {
    /// The leaders of the squads that it is made with have the badges 1, 2 and so on.
    explicit Game(int first_squads) {
        for (int badge = 1; badge <= first_squads; ++badge)
            squads.add().soldiers.begin()->badge = badge;
    }

    void fields(auto& f) {
        f("log", log), f("number", number), f("route", route), f("stock", stock);
        f("squads", squads);
        objects(f);
    }

    void objects(auto& f) {
        f("input", input), f("bell", bell), f("orders", orders), f("path", path);
        f("a", a), f("b", b);
    }

    /// Adds to the log, under the time in milliseconds.
    void note(std::string_view text) {
        log += (log.empty() ? "" : "; ") + std::to_string(scheduler.now() / 1ms) + ": ";
        log += text;
    }
    void note(int value) { note(std::to_string(value)); }

    Scheduler scheduler;
    Roster<Squad> squads{scheduler};
    Input<Key> input{scheduler};
    Signal<> bell{scheduler};
    Mailbox<int> orders{scheduler};
    Property<Route> path{scheduler, {4, 5, 6}};
    Machine a{scheduler, "a"};
    Machine b{scheduler, "b"};
    /// Settings, which no save has.
    Property<int> volume{scheduler, 7};
    Property<int> difficulty{scheduler, 100};
};

enum class Way { fields, by_hand };

#define EITHER_WAY GENERATE(Way::fields, Way::by_hand)

/// The game and its `Saves`, with ticks of 100 ms.
struct Play : testkit::SavedGame {
    explicit Play(Way its_way = Way::fields, int first_squads = 0)
        : way(its_way), game(first_squads),
          saver(way == Way::fields ? Saves{game.scheduler, game}
                                   : Saves{game.scheduler, Saves::by_hand}) {
        saver.ignore(game.volume);
        saver.ignore(game.difficulty);
        if (way == Way::by_hand) {
            saver.ignore(game.squads);
            saver.types<Route, Stock>();
        }
    }

    Saves& saves() override { return saver; }

    void step(int tick) override {
        if (const auto action = script.find(tick); action != script.end())
            action->second();
        game.scheduler.tick(100ms);
    }

    Names names() override {
        Names all;
        all.add("game", game);
        const auto add = [&](std::string_view key, auto& object) { all.add(key, object); };
        game.objects(add);
        return all;
    }

    Json data() override {
        return way == Way::fields ? SavedGame::data() : Json(static_cast<const Data&>(game));
    }

    void restore(const Json& saved) override { saved.get_to<Data>(game); }

    /// Goes on from the tick that the clock has reached, and gives the log.
    const std::string& run(int ticks) {
        for (int left = ticks; left > 0; --left)
            step(static_cast<int>(game.scheduler.now() / 100ms) + 1);
        return game.log;
    }

    std::string save() {
        if (way == Way::fields)
            return saver.save().doc.dump();
        return Json{{"own", data()}, {"doc", saver.save(names()).doc}}.dump();
    }

    /// Gives the kinds of its problems.
    std::string load(const std::string& text) {
        const Json file = Json::parse(text);
        std::string kinds;
        for (const SaveProblem& problem :
             way == Way::fields ? saver.load(file) : saver.load(file.at("doc"), names(), [&] {
                 restore(file.at("own"));
             }))
            kinds.append(kinds.empty() ? "" : ", ").append(to_string(problem.kind));
        return kinds;
    }

    /// Lists the states, and has the machine `a` go to the first.
    template <auto First, auto... Others>
    void start(const auto&... arguments) {
        saver.states<First, Others...>();
        game.a.go(First(game, arguments...));
    }

    Way way;
    /// What is done before each of these ticks.
    std::map<int, std::function<void()>> script;
    Game game;
    Saves saver;
};

using Setup = std::function<void(Play&)>;

/// The log of a play that goes the same way from a save at any tick, in a new game and in the same
/// one. Else what went wrong.
inline std::string log_through_saves(Way way, int ticks, const Setup& setup, int first_squads = 0) {
    const auto make = [&] {
        auto play = std::make_unique<Play>(way, first_squads);
        setup(*play);
        return play;
    };
    if (const auto failure = testkit::save_test(make, ticks, {.run_on = ticks}))
        return to_string(*failure);
    const auto play = make();
    play->saver.restore_held_keys();
    for (int tick = 0; tick < ticks; ++tick) {
        play->load(play->save());
        play->run(1);
    }
    return play->game.log;
}

template <auto... States>
std::string log_through_saves(Way way, int ticks) {
    return log_through_saves(way, ticks, [](Play& play) { play.start<States...>(); });
}

inline State idle(Game&) {
    co_await never();
}

} // namespace exactness
