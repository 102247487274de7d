// A load makes each member of a roster once, and leaves those that the save has.

#include "play.hpp"

namespace exactness {
namespace {

/// Each squad's soldiers, as their hit points and any badge: "[10#1 7]".
std::string muster(Game& game) {
    std::string text;
    for (const Squad& squad : game.squads) {
        text += '[';
        for (const Soldier& soldier : squad.soldiers) {
            text += (text.back() == '[' ? "" : " ") + std::to_string(soldier.hp);
            text += soldier.badge == 0 ? "" : "#" + std::to_string(soldier.badge);
        }
        text += ']';
    }
    return text;
}

State bleeding(Game& game, Squad& squad, Soldier& soldier) {
    const int at_first = soldier.hp;
    soldier.hp = 3;
    co_await 200ms;
    game.note(at_first + soldier.hp);
    squad.soldiers.erase(soldier);
}

State campaigning(Game& game) {
    for (int wave = 1;; ++wave) {
        Squad& squad = game.squads.add();
        Soldier& recruit = squad.soldiers.add();
        recruit.hp = 20 * wave;
        recruit.brain.go(bleeding, game, squad, recruit);
        Soldier& leader = squad.soldiers.at(squad.leader);
        leader.hp += recruit.hp;
        co_await 100ms;
        game.note(muster(game));
        co_await 200ms;
        const int survivor = leader.hp;
        game.squads.erase(squad);
        co_await 100ms;
        game.note(survivor);
    }
}

TEST_CASE("members of nested rosters come and go, with those that constructors add") {
    CHECK(log_through_saves<campaigning, bleeding>(Way::fields, 8) ==
          "100: [13 3]; 200: 23; 400: 13; 500: [13 3]; 600: 43; 800: 13");
    CHECK(Soldier::count == 0);
}

TEST_CASE("a load destroys the members that only the pasts or the old game have") {
    Play play;
    play.start<campaigning, bleeding>();
    play.run(5);
    const std::string file = play.save();
    play.run(8);
    play.game.squads.add();
    const Id newest = play.game.squads.id_of(play.game.squads.add());

    play.load(file);
    CHECK(muster(play.game) == "[13 3]");
    CHECK(Soldier::count == 2);
    CHECK(!play.game.squads.find(newest));
    CHECK(play.run(3) == "100: [13 3]; 200: 23; 400: 13; 500: [13 3]; 600: 43; 800: 13");
}

State disbanding(Game& game) {
    Squad& squad = *game.squads.begin();
    const int hp = squad.soldiers.at(squad.leader).hp--;
    co_await 100ms;
    game.note(muster(game));
    game.squads.erase(squad);
    game.squads.add();
    co_await 200ms;
    game.note(muster(game) + std::to_string(hp));
}

TEST_CASE("the members that a game is made with are used again, unless the save lacks them") {
    const auto start = [](Play& play) { play.start<disbanding>(); };
    CHECK(log_through_saves(Way::fields, 4, start, 2) == "100: [9#1][10#2]; 300: [10#2][10]10");
}

TEST_CASE("a member that the game was made with, and has erased since the save, is made again") {
    Play play{Way::fields, 2};
    play.game.squads.begin()->soldiers.begin()->hp = 4;
    const std::string file = play.save();
    play.game.squads.erase(*play.game.squads.begin());
    play.load(file);
    CHECK(muster(play.game) == "[4][10#2]");
    CHECK(Soldier::count == 2);
}

State alone(Game& game) {
    co_await 200ms;
    game.note(muster(game));
}

State with_escort(Game& game) {
    game.squads.add();
    co_await 200ms;
    game.note(muster(game));
}

State leading_escort(Game& game) {
    Squad& escort = game.squads.add();
    co_await 200ms;
    escort.soldiers.clear();
}

TEST_CASE("a member that only the replay adds goes again, and no state may keep it") {
    Play old;
    old.saver.state<alone>("state");
    old.game.a.go(alone, old.game);
    Play patched;
    SECTION("left") {
        patched.saver.state<with_escort>("state");
        patched.load(old.save());
        CHECK(patched.run(2) == "200: ");
        CHECK(patched.game.squads.id_of(patched.game.squads.add()) ==
              old.game.squads.id_of(old.game.squads.add()));
    }
    SECTION("kept") {
        patched.saver.state<leading_escort>("state");
        CHECK_THROWS_WITH(
            patched.load(old.save()),
            ContainsSubstring("'leading_escort' holds a member that the save does not"));
        CHECK(Soldier::count == 0);
    }
}

State shielded(Game& game) {
    const auto shield = while_active([&] { game.squads.add(); }, [&] { game.squads.clear(); });
    co_await 200ms;
    game.note(muster(game));
}

TEST_CASE("a member that a while_active adds is there once") {
    CHECK(log_through_saves<shielded>(Way::fields, 3) == "200: [10]");
}

State healing(Game& game) {
    for (Squad& squad : game.squads) {
        for (Soldier& soldier : squad.soldiers) {
            const int hp = soldier.hp;
            co_await 100ms;
            soldier.hp = hp + 1;
        }
    }
    game.note(muster(game));
}

TEST_CASE("a loop over a roster may wait, while members come and go") {
    const auto start = [](Play& play) {
        play.start<healing>();
        Roster<Squad>& squads = play.game.squads;
        play.script[1] = [&squads] { squads.begin()->soldiers.add().hp = 1; };
        play.script[3] = [&squads] { squads.erase(*squads.begin()), squads.add(); };
    };
    CHECK(log_through_saves(Way::fields, 5, start, 2) == "400: [11#2][11]");
}

} // namespace
} // namespace exactness
