// The keep, at three rates. Keys are pressed on half seconds, where every rate starts a tick.

#include "keep/keep_scene.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <map>

using namespace demo;
using namespace demo::keep;

namespace {

int any_rate() {
    return GENERATE(30, 60, 144);
}

/// The keep at time zero, with the story skipped and no guards. The boss is just within the hero's
/// reach, and the hero just outside a whirl's.
struct Duel : Rig<KeepScene> {
    Duel() : Rig(any_rate()) {
        tap(Action::skip);
        scheduler.tick(0s);
        game.guards.clear();
        game.guards_added = 0;
        boss.machine.stop();
        hero.position = throne - Vec2{3.05F, 0};
        (void)transcript.take();
    }

    void tap_at(Duration time, Action action) {
        play_to(time);
        tap(action);
    }

    Guard& add_guard(Vec2 place, State (*orders)(Guard&)) {
        Guard& guard = *game.add_guard(place);
        game.enemies.add(guard.machine);
        guard.machine.go(on_duty(guard, orders(guard)));
        return guard;
    }

    Keep& game = scene.game;
    Hero& hero = game.hero;
    Boss& boss = game.boss;
};

State done() {
    co_await never();
}

State one_move(State move) {
    co_await std::move(move);
    co_yield done();
}

State only(Boss& boss, State (*move)(Boss&)) {
    return fighting(boss, one_move(move(boss)));
}

/// The times at which `lines` has `state`.
Lines times_of(std::string_view state, const Lines& lines) {
    Lines times;
    for (const std::string& line : lines)
        if (line.substr(line.find(' ') + 1) == state)
            times.push_back(line.substr(0, line.find(' ')));
    return times;
}

void check_story_outcome(const Keep& game) {
    CHECK(game.gate == 1);
    CHECK(game.hourglass.machine.state() == "full");
    CHECK(game.story.pan == 0);
    CHECK(game.story.words.empty());
    CHECK(nearer_than(0.001F, game.hero.position, road_end));
    CHECK(game.hero.machine.state() == "ready");
}

} // namespace

TEST_CASE_METHOD(Duel, "a heavy blow staggers the boss after its hit-stop, and the whirl goes on") {
    boss.machine.go(only(boss, whirl));
    tap_at(500ms, Action::heavy);

    // The hitbox is on from 0.7 s to 1.1 s, and for the whirl's last second from 1.7 s.
    for (const auto& [time, radius] : std::map<Duration, float>{
             {700ms, Boss::whirl_radius}, {1100ms, 0}, {1700ms, Boss::whirl_radius}, {2700ms, 0}}) {
        CAPTURE(fps, time.count());
        play_to_before(time);
        CHECK(game.hitbox.radius == Boss::whirl_radius - radius);
        tick();
        CHECK(game.hitbox.radius == radius);
    }
    CHECK(lines("boss") == Lines{"0.000 fighting", "0.000 one_move", "0.000 whirl",
                                 "1.100 staggered", "2.700 done"});
    CHECK(lines("hit_stop") == Lines{"1.000 holding", "1.100 idle"});
    CHECK(lines("hero") == Lines{"0.500 smash", "1.500 ready"});
    CHECK(boss.health.get() == Boss::full_health - Hero::heavy.damage);
}

TEST_CASE_METHOD(Duel, "the hero may stand in a staggered boss's whirl until it goes on") {
    boss.machine.go(only(boss, whirl));
    play_to(1s);
    game.land(boss, {.heavy = true});
    play_to(1500ms);
    hero.position = throne - Vec2{1, 0};
    play_to(1700ms);
    CHECK(hero.health.get() == Hero::full_health);
    tick();
    CHECK(hero.health.get() == Hero::full_health - 1);
}

TEST_CASE_METHOD(Duel, "a light blow has a hit-stop, but does not stagger") {
    boss.machine.go(only(boss, whirl));
    tap_at(1s, Action::attack);
    play_to(3s);
    CHECK(lines("boss") == Lines{"0.000 fighting", "0.000 one_move", "0.000 whirl", "2.050 done"});
    CHECK(lines("hit_stop") == Lines{"1.150 holding", "1.200 idle"});
    CHECK(boss.health.get() == Boss::full_health - Hero::light.damage);
}

TEST_CASE_METHOD(Duel, "the stagger waits for the end of the slam") {
    boss.machine.go(only(boss, slam));
    tap(Action::heavy);
    play_to(3s);
    CHECK(lines("hit_stop") == Lines{"0.500 holding", "0.600 idle", "1.300 holding", "1.400 idle"});
    CHECK(lines("boss") ==
          Lines{"0.000 fighting", "0.000 one_move", "0.000 slam", "2.000 done", "2.000 staggered"});
    CHECK(hero.health.get() == Hero::full_health - Boss::slam_damage);
}

TEST_CASE_METHOD(Duel, "blows that land together, in a hit-stop or in a stagger all count") {
    boss.machine.go(only(boss, whirl));
    game.land(boss, {3, true});
    game.land(boss, {1, false});
    tick();
    game.land(boss, {3, true});
    play_to(500ms);
    game.land(boss, {3, true});
    play_to(5s);
    CHECK(times_of("holding", lines("hit_stop")) == Lines{"0.000", "0.100", "0.150", "0.500"});
    CHECK(lines("boss") == Lines{"0.000 fighting", "0.000 one_move", "0.000 whirl",
                                 "0.250 staggered", "0.950 staggered", "1.550 staggered",
                                 "4.150 done"});
    CHECK(boss.health.get() == Boss::full_health - 10);
}

TEST_CASE_METHOD(Duel, "the hero reels from each of two blows that land together") {
    game.land(hero, {});
    game.land(hero, {});
    play_to(1s);
    CHECK(lines("hero") ==
          Lines{"0.100 hurt", "0.350 alive", "0.350 hurt", "0.600 alive", "0.600 ready"});
}

TEST_CASE_METHOD(Duel, "a boss that is defeated in a stagger falls at once, with its hitbox off") {
    boss.machine.go(awake(boss));
    game.land(boss, {3, true});
    play_to(500ms);
    game.land(boss, {Boss::full_health, false});
    play_to(2s);
    CHECK(lines("boss") == Lines{"0.000 awake", "0.000 fighting", "0.000 calm", "0.000 stalk",
                                 "0.100 staggered", "0.550 defeated"});
    CHECK(lines("hero") == Lines{"0.550 victorious"});
    CHECK(game.hitbox.radius == 0);
}

TEST_CASE_METHOD(Duel, "at half health the boss ends its move, and then summons two guards") {
    hero.position = road_end;
    boss.machine.go(awake(boss));
    boss.health.set(Boss::enraged_health);
    tick_until([&] { return game.guards_added > 0; });
    CHECK(lines("boss") == Lines{"0.000 awake", "0.000 fighting", "0.000 calm", "0.000 stalk",
                                 "1.500 charge", "3.000 enraged", "3.000 summon", "4.000 stalk"});
    CHECK(game.guards_added == 2);
}

TEST_CASE_METHOD(Duel, "the boss chooses its moves by their weights") {
    hero.position = road_end;
    boss.machine.go(calm(boss));
    scheduler.tick(3h);
    const Lines moves = states("boss");
    const auto share = [&](const char* move) {
        return static_cast<double>(std::ranges::count(moves, move)) /
               static_cast<double>(std::ranges::count(moves, "stalk"));
    };
    CHECK(share("whirl") == Catch::Approx(3.0 / 7).margin(0.03));
    CHECK(share("slam") == Catch::Approx(2.0 / 7).margin(0.03));
    CHECK(share("charge") == Catch::Approx(2.0 / 7).margin(0.03));
}

TEST_CASE_METHOD(Duel, "a guard who sees the hero alerts the squad, which gives up in time") {
    hero.position = road_end;
    Guard& lookout = add_guard({0, 0}, patrol);
    add_guard({13, -6}, patrol);
    play_to(500ms);
    hero.position = lookout.position - Vec2{5, 0};
    play_to(1s);
    hero.position = road_end;
    play_to(6s);
    CHECK(lines("guard1") == Lines{"0.000 on_duty", "0.000 patrol", "0.500 chase",
                                   "1.000 investigate", "5.000 patrol"});
    CHECK(lines("guard2") ==
          Lines{"0.000 on_duty", "0.000 patrol", "0.500 investigate", "4.500 patrol"});
}

TEST_CASE_METHOD(Duel, "at most two guards attack, and they take turns") {
    hero.machine.stop();
    hero.health.set(100);
    hero.position = {0, -1.5F};
    for (const Vec2 side : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}})
        add_guard(hero.position + side * Guard::waiting_distance, chase);
    const auto attacking = [](const Guard& guard) { return guard.machine.is_in("attack"); };
    for (int count = ticks_in(9s); count > 0; --count) {
        tick();
        REQUIRE(std::ranges::count_if(game.guards, attacking) == 2);
    }

    // An attack takes 1.5 s, and the pair's two hit-stops 0.1 s.
    for (const char* guard : {"guard1", "guard2"})
        CHECK(times_of("attack", lines(guard)) == Lines{"0.000", "3.200", "6.400"});
    for (const char* guard : {"guard3", "guard4"})
        CHECK(times_of("attack", lines(guard)) == Lines{"1.600", "4.800", "8.000"});
    CHECK(hero.health.get() == 100 - 12);
}

TEST_CASE_METHOD(Duel, "a guard's lunge hits a hero who stays, and misses one who steps aside") {
    const bool steps_aside = GENERATE(false, true);
    hero.position = {0, -1.5F};
    add_guard(hero.position + Vec2{Guard::waiting_distance, 0}, chase);
    play_to(500ms);
    hero.position.y += steps_aside ? 0.8F : 0;
    play_to(1s);
    CHECK(lines("hero") == (steps_aside ? Lines{} : Lines{"0.850 hurt"}));
}

TEST_CASE_METHOD(Duel, "a guard who is struck down passes its turn on") {
    hero.position = {0, -1.5F};
    for (const Vec2 side : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}})
        add_guard(hero.position + side * Guard::waiting_distance, chase);
    play_to(500ms);
    game.land(*game.guards.begin(), {Guard::full_health, true});
    play_to(1500ms);
    CHECK(lines("guard1") ==
          Lines{"0.000 on_duty", "0.000 chase", "0.000 attack", "0.600 flinch", "1.050 fallen"});
    CHECK(lines("guard3") == Lines{"0.000 on_duty", "0.000 chase", "0.600 attack"});
}

TEST_CASE_METHOD(Duel, "the hourglass slows the boss and the guards it summons, but not the hero") {
    hero.position = {-10, -5};
    boss.machine.go(only(boss, summon));
    tap(Action::slow);
    press(Action::up);
    play_to(1s);
    CHECK(hero.position.y == Catch::Approx(-5 + Hero::speed).margin(0.001));
    tap_at(6s, Action::slow);
    play_to(14s);
    CHECK(lines("hourglass") == Lines{"0.000 running", "5.000 refilling", "13.000 full"});
    CHECK(lines("boss") == Lines{"0.000 fighting", "0.000 one_move", "0.000 summon", "4.000 done"});

    // Its second of arriving is a quarter done when the sand runs out.
    for (const char* guard : {"guard1", "guard2"}) {
        CHECK(times_of("arriving", lines(guard)) == Lines{"4.000"});
        CHECK(times_of("chase", lines(guard)).at(0) == "5.750");
    }
}

TEST_CASE("the story gives the hourglass and opens the gate when it is watched in silence") {
    Rig<KeepScene> rig{any_rate()};
    rig.play_to(21s);
    CHECK(rig.lines("story") ==
          Lines{"0.000 cutscene", "7.500 question", "15.500 gift", "18.500 opening_gate"});
    CHECK(rig.lines("hourglass") == Lines{"18.500 full"});
    CHECK(rig.lines("hero") == Lines{"0.000 watching", "20.000 alive", "20.000 ready"});
    check_story_outcome(rig.scene.game);
}

TEST_CASE("the dialogue branches on the answers, and ends the same") {
    Rig<KeepScene> rig{any_rate()};
    for (const auto& [time, action] : std::map<Duration, Action>{
             {8s, Action::answer_1}, {9s, Action::attack}, {10s, Action::answer_2}}) {
        rig.play_to(time);
        rig.tap(action);
    }
    rig.play_to(18s);
    CHECK(rig.lines("story") == Lines{"0.000 cutscene", "7.500 question", "8.000 advice",
                                      "9.000 question", "10.000 rebuke", "13.000 gift",
                                      "16.000 opening_gate"});
    check_story_outcome(rig.scene.game);
}

TEST_CASE("the story ends the same wherever it is skipped") {
    const int rate = any_rate();
    for (Duration time = 0s; time < 20s; time += 500ms) {
        CAPTURE(rate, time.count());
        Rig<KeepScene> rig{rate};
        rig.play_to(time);
        rig.tap(Action::skip);
        rig.tick();
        CHECK(rig.states("story") == Lines{"cutscene", "question", "gift", "opening_gate"});
        CHECK(rig.states("hourglass") == Lines{"full"});
        check_story_outcome(rig.scene.game);
    }
}

TEST_CASE("the hero walks through the gate once the story is over") {
    Rig<KeepScene> rig{any_rate()};
    rig.press(Action::right);
    rig.play_to(20s);
    CHECK(meadow.has(rig.scene.game.hero.position));
    rig.play_to(21500ms);
    CHECK(yard.has(rig.scene.game.hero.position));
}

TEST_CASE_METHOD(Duel, "after the menu, held keys carry on and the closing key does nothing") {
    const Action closing = GENERATE(Action::menu, Action::attack, Action::skip);
    hero.position = {-10, -5};
    press(Action::right);
    press(Action::down);
    tap_at(500ms, Action::menu);
    tick();
    const Vec2 paused_at = hero.position;
    play_to(1s);
    release(Action::down);
    play_to_before(2s);
    tap(Action::heavy);
    tap(Action::dodge);
    tap(Action::slow);
    tick();
    CHECK(hero.position == paused_at);

    press(closing);
    play_to(3s);
    CHECK(lines("menu") == Lines{"0.500 open", "2.000 closed"});
    CHECK(lines("hero").empty());
    CHECK(lines("hourglass").empty());
    CHECK(hero.position.x == Catch::Approx(paused_at.x + Hero::speed).margin(0.001));
    CHECK(hero.position.y == paused_at.y);
}

TEST_CASE_METHOD(Duel, "a cleave whose last key falls in a hit-stop comes out after it") {
    tap(Action::down);
    tap_at(500ms, Action::right);
    game.land(boss, {0, true});
    tick();
    SECTION("too late for its window, it is a slash") {
        tap(Action::attack);
        play_to(2s);
        CHECK(lines("hero") == Lines{"0.600 slash", "1.000 ready"});
    }
    SECTION("in time") {
        for (const Action action : {Action::down, Action::right, Action::attack})
            tap(action);
        play_to(2s);
        CHECK(lines("hero") == Lines{"0.600 cleave", "1.450 ready"});
    }
}

TEST_CASE_METHOD(Duel, "a cleave may be begun before the menu and finished after it") {
    play_to(500ms);
    for (const Action action : {Action::down, Action::right})
        tap(action);
    tick();
    tap(Action::menu);
    tap_at(2500ms, Action::menu);
    tick();
    tap(Action::attack);
    play_to(4s);
    CHECK(times_of("cleave", lines("hero")).size() == 1);
    CHECK(boss.health.get() == Boss::full_health - Hero::special.damage);
}

TEST_CASE("the key that closes the menu neither skips the story nor turns its page") {
    Rig<KeepScene> rig{any_rate()};
    const Action closing = GENERATE(Action::attack, Action::skip);
    rig.play_to(2s);
    rig.tap(Action::menu);
    rig.play_to(3s);
    rig.tap(closing);
    rig.play_to(9s);
    CHECK(rig.lines("story") == Lines{"0.000 cutscene", "8.500 question"});
}

TEST_CASE_METHOD(Duel, "the menu stops a hit-stop and the hourglass too") {
    boss.machine.go(only(boss, whirl));
    tap(Action::slow);
    tap(Action::heavy);
    tap_at(500ms, Action::menu);
    tap_at(1s, Action::down);
    tap(Action::attack);
    tap_at(1500ms, Action::menu);
    play_to(6s);
    CHECK(lines("hit_stop") == Lines{"0.500 holding", "1.600 idle"});
    CHECK(times_of("staggered", lines("boss")) == Lines{"1.600"});
    CHECK(lines("hourglass") == Lines{"0.000 running", "6.000 refilling"});
    CHECK_FALSE(game.menu.shows_state_names);
}
