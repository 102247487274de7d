// The listings of the tutorial, the recipes and the wolves of docs/saves-by-hand.md, saved and
// loaded at every tick.

#include "manual/combat.hpp"
#include "manual/ecs.hpp"
#include "manual/golem.hpp"
#include "manual/job.hpp"
#include "manual/recipes.hpp"
#include "manual/structure.hpp"
#include "support/catch.hpp"

#include <costate/save_test.hpp>

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Json = nlohmann::json;

// listing: random
template <>
struct nlohmann::adl_serializer<std::minstd_rand> {
    static void to_json(json& saved, const std::minstd_rand& random) {
        saved = (std::ostringstream{} << random).str();
    }
    static void from_json(const json& saved, std::minstd_rand& random) {
        std::istringstream{saved.get<std::string>()} >> random;
    }
};
// end listing

namespace {

/// What is done before each of these ticks.
using Script = std::multimap<int, std::function<void()>>;

/// A game of 50 ms ticks, so that a hit-stop ends inside one.
struct Play : testkit::SavedGame {
    void step(int tick) override {
        for (auto [action, end] = script.equal_range(tick); action != end; ++action)
            action->second();
        clock.tick(50ms);
    }

    void at(std::initializer_list<int> ticks, const std::function<void()>& action) {
        for (const int tick : ticks)
            script.emplace(tick, action);
    }

    template <class Action>
    void tap(std::initializer_list<int> ticks, Input<Action>& input, Action action) {
        at(ticks, [&input, action] {
            input.press(action);
            input.release(action);
        });
    }

    Script script;
    Scheduler clock;
};

/// The states that a play enters once it is set up, each after its time in milliseconds, if it goes
/// the same way from a save at any tick. Else what went wrong.
template <class Game, class... Args>
std::string play_through_saves(int ticks, Args... args) {
    const auto make = [&] { return std::make_unique<Game>(args...); };
    if (const auto failure = testkit::save_test(make, ticks, {.run_on = 8, .most_laps = 8}))
        return to_string(*failure);
    std::string text;
    const auto game = make();
    const Watch watch = game->scheduler().observe([&](const Transition& transition) {
        if (!transition.to.empty())
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", transition.at / 1ms,
                                transition.to);
    });
    for (int tick = 1; tick <= ticks; ++tick)
        game->step(tick);
    return text;
}

} // namespace

namespace tutorial {

// listing: golem
void fields(auto& f, Golem& golem) {
    f("distance", golem.distance);
    f("arm", golem.arm);
    f("glowing", golem.glowing);
    f("health", golem.health);
    f("slams", golem.slams);
    f("rocks", golem.rocks);
    f("hit", golem.hit);
    f("machine", golem.machine);
}

struct Cave {
    Cave() {
        saves.states<living, calm, fighting, staggered, enraged, chase, slam, barrage, crumbling>();
    }

    void fields(auto& f) { f("golems", golems); }

    Scheduler scheduler;
    Roster<Golem> golems{scheduler};
    Saves saves{scheduler, *this};
};
// end listing

namespace {

struct Fight final : testkit::SavedGame {
    Fight() {
        Golem& golem = cave.golems.add();
        golem.distance = 3;
        golem.machine.go(living, cave.golems, golem);
    }

    Saves& saves() override { return cave.saves; }

    void step(int tick) override {
        if (tick == 10 || tick == 44 || tick == 105)
            cave.golems.begin()->hurt(tick == 105 ? 40 : 30);
        cave.scheduler.tick(50ms);
    }

    Cave cave;
};

TEST_CASE("the tutorial's golem can be saved at any tick of its fight") {
    CHECK(play_through_saves<Fight>(170) ==
          "250 slam, 450 staggered, 750 fighting, 750 chase, 750 slam, 2150 enraged, 2150 chase, "
          "2150 slam, 2150 barrage, 3650 chase, 3650 slam, 4900 barrage, 5150 chase, 5150 slam, "
          "5200 crumbling");
}

} // namespace
} // namespace tutorial

namespace recipes {

void fields(auto& f, Hero& hero) {
    f("input", hero.input);
    f("since_dash", hero.since_dash);
    f("machine", hero.machine);
}

void fields(auto& f, Enemy& enemy) {
    f("attacks", enemy.attacks);
    f("machine", enemy.machine);
}

namespace {

struct Dashes final : Play {
    Dashes() {
        saver.states<ready, dash>();
        hero.machine.go(ready, hero);
        tap({3, 15, 22, 23, 45, 53}, hero.input, Action::dash);
        at({30}, [this] { hero.machine.set_speed(0.5); });
        at({50}, [this] { hero.machine.set_speed(1); });
    }

    void fields(auto& f) { f("hero", hero); }
    Saves& saves() override { return saver; }

    Hero hero{clock};
    Saves saver{clock, *this};
};

TEST_CASE("the cooldown can be saved at any tick") {
    CHECK(play_through_saves<Dashes>(60) ==
          "100 dash, 300 ready, 1100 dash, 1300 ready, 2600 dash, 2800 ready");
}

State hit_stop(TimeGroup& squad) {
    const Hold hold = squad.hold();
    co_await 80ms;
}

struct Squad final : Play {
    Squad() {
        saver.states<circling, attacking, combat::stagger, hit_stop>();
        for (Enemy& enemy : enemies) {
            enemy.machine = clock.spawn(circling(enemy, tokens));
            squad.add(enemy.machine);
        }
        at({4}, [this] { enemies[0].machine.push(combat::stagger); }); // it keeps its token
        at({4, 25}, [this] { clock.spawn(hit_stop, squad).detach(); });
        at({15}, [this] { enemies[1].machine.push(combat::stagger); }); // it misses its turn
        at({36}, [this] { squad.set_speed(2); });
        at({45}, [this] { enemies[0].machine.stop(); });
    }

    void fields(auto& f) {
        f("tokens", tokens);
        f("squad", squad);
        for (std::size_t place = 0; place < enemies.size(); ++place)
            f(std::to_string(place), enemies[place]);
    }

    Saves& saves() override { return saver; }

    Semaphore tokens{clock, 1};
    TimeGroup squad{clock};
    std::array<Enemy, 3> enemies;
    Saves saver{clock, *this};
};

TEST_CASE("attack tokens can be saved at any tick, through staggers, hit-stops and a death") {
    CHECK(play_through_saves<Squad>(55) ==
          "150 stagger, 150 hit_stop, 700 stagger, 1080 circling, 1080 attacking, 1200 hit_stop, "
          "1660 circling, 1660 attacking, 1955 circling, 1955 attacking, 2200 attacking, 2450 "
          "circling, 2450 attacking, 2700 circling, 2700 attacking");
}

/// `save_test` drives one of the two schedulers, and the other's save is part of the data.
struct Paused final : testkit::SavedGame {
    explicit Paused(bool is_ui) : tests_ui(is_ui) {
        ui_saves.restore_held_keys();
        world_saves.restore_held_keys();
        ui_saves.states<playing>();
        world_saves.states<hopping>();
        game.menus.go(playing, game);
        hopper = game.world.spawn(hopping(game));
    }

    static State hopping(Game& game) {
        co_await game.world_input.pressed(Action::dash, 100ms);
        co_await on(200ms, hopping, game);
    }

    Names names_in(bool is_ui) {
        Names all;
        all.add("game", game);
        all.add("input", is_ui ? game.ui_input : game.world_input);
        all.add("machine", is_ui ? game.menus : hopper);
        return all;
    }

    Saves& other() { return tests_ui ? world_saves : ui_saves; }
    Scheduler& scheduler() override { return tests_ui ? game.ui : game.world; }
    Saves& saves() override { return tests_ui ? ui_saves : world_saves; }
    Names names() override { return names_in(tests_ui); }
    Json data() override { return other().save(names_in(!tests_ui)).doc; }
    void restore(const Json& /*data*/) override {}

    void make_objects(const Json& data) override {
        REQUIRE(other().load(data, names_in(!tests_ui), [] {}).empty());
    }

    void step(int tick) override {
        for (Input<Action>* input : {&game.ui_input, &game.world_input}) {
            input->set(Action::menu,
                       tick == 4 || tick == 12 || (tick > 24 && tick % 2 == 0) ? 1 : 0);
            input->set(Action::dash, tick == 2 || tick == 11 || tick == 18 ? 1 : 0);
        }
        game.frame(50ms);
    }

    bool tests_ui;
    Game game;
    Saves world_saves{game.world, Saves::by_hand};
    Saves ui_saves{game.ui, Saves::by_hand};
    Machine hopper;
};

TEST_CASE("the pause menu and the world behind it can be saved at any tick") {
    CHECK(play_through_saves<Paused>(24, false) == "250 hopping, 650 hopping");
    CHECK(play_through_saves<Paused>(40, true) ==
          "150 pause_menu, 1250 pause_menu, 1450 pause_menu, 1650 pause_menu, 1850 pause_menu");
}

TEST_CASE("a world that was saved from the pause menu loads with its input suspended, if it asks "
          "for its keys") {
    Paused first{false};
    for (int tick = 1; tick <= 5; ++tick)
        first.step(tick);
    Paused second{false};
    REQUIRE(
        second.saves().load(first.saves().save(first.names()).doc, second.names(), [] {}).empty());
    CHECK(second.game.world_input.suspended());
    second.game.world_input.resume();
    CHECK_FALSE(second.game.world_input.suspended());
}

#ifndef __EMSCRIPTEN__

struct Search final : Play {
    Search() { saver.states<searching>(); }

    static State searching(Search& search) {
        const auto job = [&search](const Cancelled& cancelled) {
            ++search.starts;
            while (!search.may_end && !cancelled)
                std::this_thread::yield();
            return cancelled ? -1 : 7;
        };
        search.found = co_await in_background(search.clock, job);
    }

    void fields(auto& f) {
        f("found", found);
        f("machine", machine);
    }

    Saves& saves() override { return saver; }

    std::atomic<int> starts = 0;
    std::atomic<bool> may_end = false;
    int found = 0;
    Machine machine{clock};
    Saves saver{clock, *this};
};

TEST_CASE("a load cancels a job on another thread, and starts it again") {
    Search search;
    search.machine.go(Search::searching, search);
    CHECK(search.saver.load(search.saver.save().doc).empty());
    search.clock.tick(0s); // the cancelled job's report ends no wait
    CHECK(search.machine.running());

    search.may_end = true;
    while (search.machine.running()) {
        search.clock.tick(0s);
        std::this_thread::yield();
    }
    CHECK(search.starts == 2);
    CHECK(search.found == 7);
}

#endif

} // namespace
} // namespace recipes

namespace combat {

void fields(auto& f, Fighter& fighter) {
    f("health", fighter.health);
    f("blows", fighter.blows);
    f("cues", fighter.cues);
    f("heavy_hits", fighter.heavy_hits);
    f("machine", fighter.machine);
    f("wounds", fighter.wounds);
}

void fields(auto& f, Knight& knight) {
    f("blows", knight.blows);
    f("alarms", knight.alarms);
    f("footing", knight.footing);
    f("machine", knight.machine);
}

void fields(auto& f, Gate& gate) {
    f("height", gate.height);
    f("has_key", gate.has_key);
    f("input", gate.input);
}

namespace {

/// A hero whose own state lands blows on a boss, and a knight, all in one group.
struct Brawl : Play {
    Brawl() {
        saver.states<attack, stagger, dead, alive, taking_blows, hit_stops, duelling, dodge,
                     cutscene, opening, &Brawl::striking>();
        boss.wounds.go(taking_blows, boss, impact);
        stopper.go(hit_stops, fighters, impact);
        for (Machine* machine : {&hero, &boss.machine, &knight.machine})
            fighters.add(*machine);
    }

    State striking(Duration delay, int damage, int blows) {
        co_await delay;
        boss.blows.send(damage);
        co_await 100ms;
        if (blows > 1)
            co_yield striking(delay, damage, blows - 1);
    }

    void fields(auto& f) {
        f("fighters", fighters);
        f("impact", impact);
        f("stopper", stopper);
        f("gate", gate);
        f("boss", boss);
        f("knight", knight);
        f("hero", hero);
    }

    Saves& saves() override { return saver; }

    // The hitbox is compared, but is no field: the load must switch it on.
    Json data() override { return {SavedGame::data(), boss.hitbox.switched.size() % 2 == 1}; }

    TimeGroup fighters{clock};
    Signal<> impact{clock};
    Machine stopper{clock};
    Gate gate{clock};
    Fighter boss{clock};
    Knight knight{clock};
    Machine hero{clock};
    Saves saver{clock, *this};
};

struct Staggered final : Brawl {
    explicit Staggered(int blows) {
        boss.machine.go(attack, boss);
        hero.go(striking(150ms, 40, blows));
        at({2}, [this] { boss.cues.send(); });
        at({5}, [this] { fighters.set_speed(0.5); });
        at({11}, [this] { fighters.set_speed(1); });
    }
};

TEST_CASE("a stagger with a hit-stop can be saved at any tick, in slow motion too") {
    CHECK(play_through_saves<Staggered>(25, 1) == "150 stagger");
}

TEST_CASE("a death during two pushed staggers can be saved at any tick") {
    CHECK(play_through_saves<Staggered>(25, 3) ==
          "150 stagger, 430 striking, 615 stagger, 795 striking, 945 "
          "dead");
}

struct Sturdy final : Brawl {
    explicit Sturdy(bool dies) {
        boss.machine.go(alive, boss);
        at({2}, [this] { boss.cues.send(); });
        at({4, 8}, [this] { boss.blows.send(1); });
        at({5, 9}, [this] { boss.heavy_hits.send(); });
        if (dies)
            at({20}, [this] { boss.health = 0; });
    }
};

TEST_CASE("a stagger from inside, under a rule of death, can be saved at any tick") {
    CHECK(play_through_saves<Sturdy>(36, false) == "230 stagger, 810 stagger");
    CHECK(play_through_saves<Sturdy>(24, true) == "230 stagger, 810 stagger, 950 dead");
}

struct Committed final : Brawl {
    Committed() {
        knight.machine.go(duelling, knight);
        at({1}, [this] { fighters.set_speed(8); }); // many laps, which the history forgets
        at({30}, [this] { fighters.set_speed(1); });
        at({33}, [this] { knight.alarms.send(); });
        at({34}, [this] { knight.machine.push(stagger); });
        at({34}, [this] { boss.blows.send(1); });
    }
};

TEST_CASE("a committed swing can be saved at any tick, with its interruption waiting") {
    CHECK(play_through_saves<Committed>(52) == "1650 stagger, 2430 dodge");
}

struct Watched final : Brawl {
    explicit Watched(int skip_at) {
        hero.go(striking(200ms, 20, 1));
        at({2}, [this] { clock.spawn(cutscene, clock, fighters, gate).detach(); });
        tap({6}, gate.input, Action::next);
        tap({skip_at}, gate.input, Action::skip);
    }
};

TEST_CASE("a cutscene can be saved at any tick, watched or skipped") {
    CHECK(play_through_saves<Watched>(72, 100) == "50 cutscene, 50 opening, 3400 stagger");
    CHECK(play_through_saves<Watched>(16, 10) == "50 cutscene, 50 opening, 600 stagger");
    CHECK(play_through_saves<Watched>(10, 4) == "50 cutscene, 50 opening, 300 stagger");
}

} // namespace
} // namespace combat

namespace structure {

void fields(auto& f, Talk& talk) {
    f("gold", talk.gold);
    f("answers", talk.answers);
}

void fields(auto& f, Sentry& sentry) {
    f("noise", sentry.noise);
    f("history", sentry.history);
}

void fields(auto& f, Rat& rat) {
    f("scares", rat.scares);
}

namespace {

struct Stage : Play {
    Stage() {
        saver.states<toll, haggling, choosing, summoning, imp, on_duty, patrol, rest, burgling,
                     turning, sniffing, eating, fleeing>();
    }

    void fields(auto& f) {
        f("talk", talk);
        f("random", random);
        f("orders", orders);
        f("sentry", sentry);
        f("slip", slip);
        f("rat", rat);
        f("machine", machine);
    }

    Saves& saves() override { return saver; }

    // The question is compared, but is no field: the replay must ask it again.
    Json data() override { return {SavedGame::data(), talk.question}; }

    Talk talk{clock};
    std::minstd_rand random;
    Mailbox<> orders{clock};
    Sentry sentry{Signal<>{clock}};
    Signal<> slip{clock};
    Rat rat{Mailbox<>{clock}};
    Machine machine{clock};
    Saves saver{clock, *this};
};

struct Staged final : Stage {
    explicit Staged(const std::function<void(Stage&)>& set_up) { set_up(*this); }
};

std::string stage_through_saves(int ticks, const std::function<void(Stage&)>& set_up) {
    return play_through_saves<Staged>(ticks, set_up);
}

TEST_CASE("a dialogue can be saved at any tick") {
    const auto set_up = [](Stage& stage) {
        stage.machine.go(toll, stage.talk);
        stage.at({2, 2, 4, 6}, [&stage] { stage.talk.answers.send(Answer::no); });
        stage.at({8}, [&stage] { stage.talk.answers.send(Answer::yes); });
    };
    CHECK(stage_through_saves(10, set_up) == "50 haggling, 150 toll, 250 haggling, 350 passing");
}

TEST_CASE("a weighted choice can be saved at any tick") {
    const auto set_up = [](Stage& stage) { stage.machine.go(choosing, stage.random); };
    CHECK(stage_through_saves(36, set_up) ==
          "100 jab, 200 sweep, 400 sweep, 600 jab, 700 jab, 800 jab, 900 jab, 1000 jab, 1100 jab, "
          "1200 jab, 1300 sweep, 1500 sweep, 1700 roar");
}

TEST_CASE("children that were added at run time can be saved at any tick") {
    const auto set_up = [](Stage& stage) {
        stage.machine.go(summoning, stage.clock, stage.orders);
        stage.at({1, 5, 23, 24}, [&stage] { stage.orders.send(); });
        stage.at({28}, [&stage] { stage.machine.stop(); });
    };
    CHECK(stage_through_saves(29, set_up) ==
          "0 imp, 200 imp, 1000 vanishing, 1100 imp, 1150 imp, 1200 vanishing");
}

TEST_CASE("shallow history can be saved at any tick") {
    const auto set_up = [](Stage& stage) {
        stage.machine.go(on_duty, stage.sentry);
        stage.at({1, 12, 23, 78, 111}, [&stage] { stage.sentry.noise.send(); });
    };
    CHECK(stage_through_saves(122, set_up) ==
          "500 latest_duty, 500 patrol, 1050 latest_duty, 1050 patrol, 1600 latest_duty, 1600 "
          "patrol, 3600 rest, 4350 latest_duty, 4350 rest, 5350 patrol, 6000 latest_duty, 6000 "
          "patrol");
}

TEST_CASE("a child's result can be saved at any tick") {
    const auto with_slip_at = [](int tick) {
        return [tick](Stage& stage) {
            stage.machine.go(burgling, stage.slip);
            stage.at({tick}, [&stage] { stage.slip.send(); });
        };
    };
    CHECK(stage_through_saves(32, with_slip_at(100)) == "500 turning, 1500 looting");
    CHECK(stage_through_saves(16, with_slip_at(15)) == "500 turning, 700 leaving");
}

TEST_CASE("a shared transition can be saved at any tick") {
    const auto set_up = [](Stage& stage) {
        stage.machine.go(sniffing, stage.rat);
        stage.at({23, 25}, [&stage] { stage.rat.scares.send(); });
    };
    CHECK(stage_through_saves(45, set_up) ==
          "1000 eating, 1100 fleeing, 1600 sniffing, 1600 fleeing, 2100 sniffing");
}

} // namespace
} // namespace structure

namespace ecs {
namespace {

/// Wisps come and go, so the pools are in another order after each load.
struct Wisps final : testkit::SavedGame {
    Wisps() { saver.states<fading>(); }

    Scheduler& scheduler() override { return world.scheduler; }
    Saves& saves() override { return saver; }

    Names names() override {
        Names all;
        all.add("world", world);
        for (unsigned id = 0; id < made; ++id) {
            if (Machine* machine = world.registry.try_get<Machine>(Entity{id}))
                all.add(std::to_string(id), *machine);
        }
        return all;
    }

    /// The light of each entity that there has been, or null if it has gone.
    Json data() override {
        Json lights = Json::array();
        for (unsigned id = 0; id < made; ++id) {
            const Light* light = world.registry.try_get<Light>(Entity{id});
            lights.push_back(light ? Json{light->colour, light->brightness} : Json{});
        }
        return lights;
    }

    void make_objects(const Json& data) override {
        for (; made < data.size(); ++made) {
            const Entity id = world.registry.create();
            world.registry.emplace<Light>(id);
            world.registry.emplace<Machine>(id);
            if (data[made].is_null())
                despawn(world, id);
        }
    }

    void restore(const Json& data) override {
        for (unsigned id = 0; id < made; ++id) {
            if (Light* light = world.registry.try_get<Light>(Entity{id}))
                *light = {data[id].at(0).get<int>(), data[id].at(1).get<float>()};
        }
    }

    std::size_t effects() override { return sparks.size(); }

    void step(int tick) override {
        if (tick <= 5) {
            add_wisp(world, tick, tick * 200ms);
            ++made;
        }
        if (tick == 7)
            despawn(world, Entity{2});
        world.scheduler.tick(50ms);
    }

    unsigned made = 0;
    World world;
    Saves saver{world.scheduler, Saves::by_hand};
};

TEST_CASE("entities in a pool can be saved at any tick") {
    CHECK(play_through_saves<Wisps>(19) ==
          "0 fading, 50 fading, 100 fading, 150 fading, 200 fading");
}

} // namespace
} // namespace ecs

namespace den {
namespace {

// listing: wolves
struct Wolf {
    int howls = 0;
    Machine machine;
};

struct Den {
    Scheduler scheduler;
    Saves saves{scheduler, Saves::by_hand}; // before any state
    std::map<int, Wolf> wolves;             // by an id that the game saves
    int last_id = 0;
    Machine breeder;
};

State howling(Den& den, int id) {
    const Saved<int> pack = static_cast<int>(den.wolves.size()); // it comes from the world
    co_await 300ms;
    den.wolves.at(id).howls += *pack;
    co_await 300ms;
    den.scheduler.defer([&den, id] { den.wolves.erase(id); });
}

State breeding(Den& den) {
    if (!replaying()) { // the save already has this wolf, unless it has gone
        const int id = ++den.last_id;
        den.wolves[id].machine = den.scheduler.spawn(howling(den, id));
    }
    co_await on(250ms, breeding, den);
}
// end listing

// listing: names
Names names_of(Den& den) {
    Names names;
    names.add("den", den);
    names.add("breeder", den.breeder);
    for (auto& [id, wolf] : den.wolves)
        names.add("wolf" + std::to_string(id), wolf.machine);
    return names;
}

nlohmann::json data_of(const Den& den) {
    std::map<int, int> howls;
    for (const auto& [id, wolf] : den.wolves)
        howls[id] = wolf.howls;
    return {{"last_id", den.last_id}, {"howls", howls}};
}

nlohmann::json save(Den& den) {
    return {{"data", data_of(den)}, {"machines", den.saves.save(names_of(den)).doc}};
}

void load(Den& den, const nlohmann::json& file) {
    const auto howls = file.at("data").at("howls").get<std::map<int, int>>();
    den.wolves.clear();
    for (const auto& entry : howls)
        den.wolves.try_emplace(entry.first); // the load fills its empty Machine
    den.saves.load(file.at("machines"), names_of(den), [&] {
        den.last_id = file.at("data").at("last_id");
        for (const auto& [id, count] : howls)
            den.wolves.at(id).howls = count;
    });
}
// end listing

struct Pack final : testkit::SavedGame {
    Pack() {
        den.saves.states<howling, breeding>();
        den.breeder = den.scheduler.spawn(breeding(den));
    }

    Saves& saves() override { return den.saves; }
    Names names() override { return names_of(den); }
    void step(int /*tick*/) override { den.scheduler.tick(50ms); }
    Json data() override { return data_of(den); }

    void make_objects(const Json& data) override {
        den.wolves.clear();
        for (const Json& wolf : data.at("howls"))
            den.wolves.try_emplace(wolf.at(0));
    }

    void restore(const Json& data) override {
        data.at("last_id").get_to(den.last_id);
        for (const Json& wolf : data.at("howls"))
            wolf.at(1).get_to(den.wolves.at(wolf.at(0)).howls);
    }

    Den den;
};

TEST_CASE("a den that is saved by hand goes on in another") {
    Pack first;
    Pack second;
    first.den.scheduler.tick(700ms);
    load(second.den, Json::parse(save(first.den).dump()));
    second.den.scheduler.tick(110ms);
    CHECK(data_of(second.den) ==
          Json::parse(R"({"last_id": 4, "howls": [[2, 1], [3, 2], [4, 0]]})"));
}

TEST_CASE("objects that come and go can be saved at any tick") {
    CHECK(play_through_saves<Pack>(17) ==
          "250 breeding, 250 howling, 500 breeding, 500 howling, 750 breeding, 750 howling");
}

} // namespace
} // namespace den
