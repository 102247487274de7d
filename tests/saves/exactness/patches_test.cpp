// A save of one function is loaded into another that is listed under the same name.

#include "play.hpp"

namespace exactness {
namespace {

/// Saves `Old` after some ticks, and gives the log once `New` has gone on for ten more. Else the
/// refusal. The bell rings before tick `bell`.
std::string log_after_patch(Way way, int ticks, int bell, const Setup& start_old,
                            const Setup& list_new) {
    Play old{way};
    Play patched{way};
    for (Play* play : {&old, &patched})
        play->script[bell] = [play] { play->game.bell.send(); };
    start_old(old);
    list_new(patched);
    old.run(ticks);
    const std::string file = old.save();
    try {
        patched.load(file);
    } catch (const Error& error) {
        return error.what();
    }
    // A patched game's own saves load too.
    patched.load(patched.save());
    return patched.run(10);
}

template <auto Old, auto New, auto... Others>
std::string log_after_patch(Way way, int ticks, int bell = 0) {
    return log_after_patch(
        way, ticks, bell,
        [](Play& old) {
            old.saver.state<Old>("state");
            old.saver.states<Others...>();
            old.game.a.go(Old(old.game));
        },
        [](Play& patched) {
            patched.saver.state<New>("state");
            patched.saver.states<Others...>();
        });
}

State trading(Game& game) {
    co_await 200ms;
    game.number += 10;
    co_await 300ms;
    game.note(game.number);
    co_await 100ms;
    game.note("sold");
}

State trading_tuned(Game& game) {
    co_await 100ms;
    game.number += 20;
    co_await 600ms;
    game.note(game.number);
    co_await 200ms;
    game.note("sold");
}

State trading_moved(Game& game) {
    co_await 200ms;
    game.number += 10;
    // A patch has added this line.
    co_await 300ms;
    game.note(game.number);
}

State trading_later(Game& game) {
    co_await 200ms;
    co_await 50ms;
    game.number += 10;
    co_await 300ms;
    game.note(game.number);
}

TEST_CASE("a save goes on after a patch has tuned numbers, or moved a wait") {
    const Way way = EITHER_WAY;
    CHECK(log_after_patch<trading, trading_tuned>(way, 3) == "500: 10; 700: sold");
    CHECK(log_after_patch<trading, trading_moved>(way, 3) == "500: 10");
}

TEST_CASE("a timer that a patch has put before the saved one is not taken for it") {
    CHECK_THAT((log_after_patch<trading, trading_later>(EITHER_WAY, 3)),
               ContainsSubstring("other_line in 'trading_later'"));
}

// Races.

State phase_two(Game& game) {
    co_await 400ms;
    game.note("two");
}

State phase_one(Game& game) {
    co_await on(100ms, phase_two, game);
}

State fleeing(Game& game) {
    game.note("flees");
    co_return;
}

State boss(Game& game) {
    game.note("heals");
    co_await race(on(until([&] { return game.number < 0; }), idle, game), phase_one(game));
}

State boss_with_bell(Game& game) {
    game.note("heals");
    co_await race(on(game.bell, fleeing, game),
                  on(until([&] { return game.number < 0; }), idle, game), phase_one(game));
}

State boss_with_pit(Game& game) {
    game.note("heals");
    co_await race(on(until([&] { return game.number < 0; }), idle, game), phase_one(game),
                  on(until([&] { return game.scheduler.now() >= 300ms; }), fleeing, game));
}

State bare_boss(Game& game) {
    game.note("heals");
    co_await phase_one(game);
}

template <auto Old, auto New>
std::string boss_after_patch(Way way, int bell = 0) {
    return log_after_patch<Old, New, phase_one, phase_two, fleeing, idle>(way, 2, bell);
}

TEST_CASE("a transition that a patch adds or removes leaves the child where it was") {
    const Way way = EITHER_WAY;
    CHECK(boss_after_patch<boss, boss_with_bell>(way) == "0: heals; 500: two");
    CHECK(boss_after_patch<boss, boss_with_bell>(way, 4) == "0: heals; 300: flees");
    CHECK(boss_after_patch<boss, boss_with_pit>(way) == "0: heals; 300: flees");
    CHECK(boss_after_patch<bare_boss, boss_with_bell>(way, 4) == "0: heals; 300: flees");
    CHECK(boss_after_patch<boss_with_bell, boss>(way, 4) == "0: heals; 500: two");
    CHECK(boss_after_patch<boss_with_bell, bare_boss>(way, 4) == "0: heals; 500: two");
}

State racing(Game& game) {
    const auto first = co_await race(game.bell, 500ms);
    co_await 300ms;
    game.note(first.index() == 0 ? "bell" : "timer");
}

State racing_more(Game& game) {
    const auto first = co_await race(game.orders, game.bell, 500ms);
    co_await 300ms;
    game.note(first.index() == 1 ? "bell" : first.index() == 2 ? "timer" : "order");
}

State racing_two_timers(Game& game) {
    const auto first = co_await race(game.bell, 200ms, 500ms);
    co_await 300ms;
    game.note(static_cast<int>(first.index()));
}

State racing_other_timers(Game& game) {
    const auto first = co_await race(game.bell, 200ms, 600ms);
    co_await 300ms;
    game.note(static_cast<int>(first.index()));
}

State racing_nothing(Game& game) {
    co_await 500ms;
    co_await 300ms;
    game.note("timer");
}

TEST_CASE("a race that has ended keeps its winner, wherever a patch has put that") {
    const Way way = EITHER_WAY;
    CHECK(log_after_patch<racing, racing_more>(way, 3, 2) == "400: bell");
    CHECK(log_after_patch<racing, racing_more>(way, 6) == "800: timer");
    CHECK(log_after_patch<racing_more, racing>(way, 3, 2) == "400: bell");
    CHECK(log_after_patch<racing, racing_nothing>(way, 6) == "800: timer");
    CHECK(log_after_patch<racing_nothing, racing>(way, 6) == "800: timer");
    CHECK(log_after_patch<racing, racing_two_timers>(way, 6) == "800: 2");
    CHECK_THAT((log_after_patch<racing, racing_nothing>(way, 3, 2)),
               ContainsSubstring("diverged in 'racing_nothing'"));
}

TEST_CASE("a new timer in a race starts at the load, if it can be told from the old one") {
    const Way way = EITHER_WAY;
    CHECK(log_after_patch<racing, racing_two_timers>(way, 1) == "600: 1");
    CHECK(log_after_patch<racing, racing_two_timers>(way, 4) == "800: 2");
    CHECK_THAT((log_after_patch<racing, racing_other_timers>(way, 1)),
               ContainsSubstring("cannot tell which branch is which"));
    CHECK(log_after_patch<racing, racing_other_timers>(way, 3, 2) == "400: 0");
}

// Dialogue.

Task<> say(Game& game, std::string_view line) {
    co_await 100ms;
    game.note(line);
}

State talk(Game& game) {
    co_await say(game, "Hi");
    co_await say(game, "Nice wether");
    co_await say(game, "Take this");
    game.note("gift");
    co_await say(game, "Spend it");
    co_await say(game, "Bye");
}

State talk_without_typo(Game& game) {
    co_await say(game, "Hi");
    co_await say(game, "Nice weather");
    co_await say(game, "Take this");
    game.note("gift");
    co_await say(game, "Spend it");
    co_await say(game, "Bye");
}

State longer_talk(Game& game) {
    co_await say(game, "Hi");
    co_await say(game, "You look tired");
    co_await say(game, "Nice wether");
    co_await say(game, "Take this");
    game.note("gift");
    co_await say(game, "Spend it");
    co_await say(game, "Bye");
}

State shorter_talk(Game& game) {
    co_await say(game, "Hi");
    co_await say(game, "Take this");
    game.note("gift");
    co_await say(game, "Spend it");
    co_await say(game, "Bye");
}

State shifted_talk(Game& game) {
    co_await say(game, "Hi");
    co_await say(game, "You look tired");
    co_await say(game, "Nice wether");
    co_await say(game, "Take this");
    game.note("gift");
    co_await say(game, "Spend it");
}

template <auto... Listed>
void check_talks(Way way) {
    CHECK(log_after_patch<talk, talk_without_typo, Listed...>(way, 3) ==
          "100: Hi; 200: Nice wether; 300: Take this; 300: gift; 400: Spend it; 500: Bye");
    CHECK_THAT((log_after_patch<talk, longer_talk, Listed...>(way, 3)),
               ContainsSubstring("other_line in 'longer_talk'"));
    CHECK_THAT((log_after_patch<talk, shorter_talk, Listed...>(way, 2)),
               ContainsSubstring("other_line in 'shorter_talk'"));
    CHECK_THAT((log_after_patch<talk, shifted_talk, Listed...>(way, 3)),
               ContainsSubstring("other_line in 'shifted_talk'"));
    CHECK(log_after_patch<talk, shorter_talk, Listed...>(way, 0) ==
          "100: Hi; 200: Take this; 200: gift; 300: Spend it; 400: Bye");
}

TEST_CASE("a talk goes on after a typo is fixed, and never slips by a line") {
    const Way way = EITHER_WAY;
    check_talks<>(way);
    check_talks<say>(way);
}

// Locals.

State bounty(Game& game) {
    const Saved<int> wolves = 3;
    const Saved<int> gold = 500;
    co_await 200ms;
    game.note(*gold / *wolves);
}

State bounty_reordered(Game& game) {
    const Saved<int> gold = 500;
    const Saved<int> wolves = 3;
    co_await 200ms;
    game.note(*gold / *wolves);
}

State bounty_tuned(Game& game) {
    const Saved<int> wolves = 4;
    const Saved<int> gold = 900;
    co_await 200ms;
    game.note(*gold / *wolves);
}

TEST_CASE("Saved locals keep their values when they are tuned, and never trade them") {
    const Way way = EITHER_WAY;
    CHECK(log_after_patch<bounty, bounty_tuned>(way, 1) == "200: 166");
    CHECK_THAT((log_after_patch<bounty, bounty_reordered>(way, 1)),
               ContainsSubstring("'bounty_reordered' made its Saved locals in another order"));
}

State resting(Game& game) {
    game.orders.send(1);
    co_await 200ms;
    game.note(static_cast<int>(game.orders.size()));
}

State resting_drained(Game& game) {
    while (game.orders.size() > 0)
        (void)game.orders.try_take();
    co_await 200ms;
    game.note(static_cast<int>(game.orders.size()));
}

TEST_CASE("a replay ends although a patch has added a loop that empties a mailbox") {
    CHECK(log_after_patch<resting, resting_drained>(EITHER_WAY, 1) == "200: 1");
}

// Fields.

struct Release {
    void fields(auto& f) {
        f("gold", gold), f("fame", fame), f("taunted", taunted), f("hero", hero);
    }

    Scheduler scheduler;
    int gold = 0;
    int fame = 0;
    Signal<> taunted{scheduler};
    Machine hero{scheduler};
};

struct Patch {
    void fields(auto& f) { f("hero", hero), f("mana", mana), f("gold", gold); }

    Scheduler scheduler;
    int gold = 0;
    int mana = 30;
    Machine hero{scheduler};
};

struct PatchWithWeather : Patch {
    void fields(auto& f) { Patch::fields(f), f("weather", weather); }

    Machine weather{scheduler};
};

State standing() {
    co_await never();
}

Json save_of_release(Way way) {
    Release game;
    Saves saves =
        way == Way::fields ? Saves{game.scheduler, game} : Saves{game.scheduler, Saves::by_hand};
    saves.states<standing>();
    game.gold = game.fame = 5;
    game.hero.go(standing);
    Names names;
    names.add("taunted", game.taunted);
    names.add("hero", game.hero);
    return way == Way::fields ? saves.save().doc : saves.save(names).doc;
}

TEST_CASE("a patch may add and remove data, and remove a signal that nothing refers to") {
    Patch game;
    SECTION("with fields") {
        Saves saves{game.scheduler, game};
        saves.states<standing>();
        game.mana = 1;
        saves.load(save_of_release(Way::fields));
        CHECK(game.gold == 5);
        CHECK(game.mana == 30);
        CHECK(game.hero.state() == "standing");
    }
    SECTION("by hand") {
        Saves saves{game.scheduler, Saves::by_hand};
        saves.states<standing>();
        Names names;
        names.add("hero", game.hero);
        saves.load(save_of_release(Way::by_hand), names, [] {});
        CHECK(game.hero.state() == "standing");
    }
}

TEST_CASE("a Machine that a patch has added is a problem that names it") {
    const Way way = EITHER_WAY;
    const Json doc = save_of_release(way);
    PatchWithWeather game;
    Saves saves =
        way == Way::fields ? Saves{game.scheduler, game} : Saves{game.scheduler, Saves::by_hand};
    saves.states<standing>();
    game.weather.go(standing);
    Names names;
    names.add("hero", game.hero);
    names.add("weather", game.weather);
    const auto load = [&] {
        return way == Way::fields ? saves.load(doc) : saves.load(doc, names, [] {});
    };
    CHECK_THROWS_WITH(load(), ContainsSubstring("the Machine 'weather', which the save lacks"));
    CHECK(game.weather.running());

    saves.allow_restarts();
    const std::vector<SaveProblem> problems = load();
    REQUIRE(problems.size() == 1);
    CHECK(problems[0].kind == SaveProblem::Kind::new_machine);
    CHECK(problems[0].machine == "weather");
    CHECK(game.hero.running());
    CHECK(!game.weather.running());
}

} // namespace
} // namespace exactness
