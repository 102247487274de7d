// Which moves of a Machine leave its state with a reference to the wrong object.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace {

struct Squad {
    std::array<Machine, 3> members;
};

State member(Scene& scene, Squad&, const char* name) {
    co_await 1s;
    scene.note(name);
}

struct Raider {
    int number = 0;
    Machine machine;
};

State patrol(Scene& scene, Raider& enemy) {
    co_await 1s;
    scene.note("enemy", enemy.number);
}

struct Horde : Scene {
    Horde() : enemies(3) {
        catch_faults();
        int number = 0;
        for (Raider& enemy : enemies) {
            enemy.number = number++;
            enemy.machine = spawn(patrol(*this, enemy));
        }
    }

    std::vector<Raider> enemies;
};

} // namespace

TEST_CASE_METHOD(Scene, "machines may change places within their owner") {
    Squad squad;
    auto& [a, b, c] = squad.members;
    a = spawn(member(*this, squad, "a"));
    b = spawn(member(*this, squad, "b"));
    c = spawn(member(*this, squad, "c"));

    const std::string how = GENERATE("std::swap", "std::rotate", "three moves");
    CAPTURE(how);
    if (how == "std::swap") {
        std::swap(a, c);
    } else if (how == "std::rotate") {
        std::rotate(squad.members.begin(), squad.members.begin() + 1, squad.members.end());
    } else {
        Machine aside = std::move(a);
        a = std::move(b);
        b = std::move(aside);
    }
    CHECK(a.id() != 1);
    scheduler.tick(1s);
    CHECK(notes() == "1000: a, b, c");
}

TEST_CASE_METHOD(Horde, "a vector that grows stops its machines as their owners go") {
    enemies.reserve(enemies.capacity() + 1);
    CHECK(notes() == "0: fault in patrol, fault in patrol, fault in patrol");
    CHECK(faults() == Mentioning{"its Machine was moved out of an object", "Roster"});
}

TEST_CASE_METHOD(Horde, "an erase stops the machines that it moves, by the next tick") {
    enemies.erase(enemies.begin());
    CHECK(notes() == "0: fault in patrol");
    scheduler.tick(1s);
    CHECK(notes() == "0: fault in patrol");
    CHECK(faults() == Mentioning{"its Machine was moved out of an object"});
}

TEST_CASE_METHOD(Horde, "a swap between two owners stops both machines at the next tick") {
    std::swap(enemies[0], enemies[1]);
    CHECK(notes().empty());
    scheduler.tick(1s);
    CHECK(notes() == "0: fault in patrol, fault in patrol; 1000: enemy 2");
}

TEST_CASE_METHOD(Horde, "a moved machine is spared if it is given a state of its new owner") {
    std::swap(enemies[0], enemies[1]);
    enemies[0].machine.go(patrol(*this, enemies[0]));
    enemies[1].machine.go(patrol(*this, enemies[1]));
    scheduler.tick(1s);
    CHECK(notes() == "1000: enemy 0, enemy 1, enemy 2");
}

TEST_CASE_METHOD(Scene, "a machine may leave an owner that lasts") {
    Squad squad;
    auto& [a, b, c] = squad.members;
    a = spawn(member(*this, squad, "a"));
    b = spawn(member(*this, squad, "b"));
    std::vector<Machine> fading;
    fading.push_back(std::move(a));
    const Machine old = std::exchange(b, spawn(member(*this, squad, "new b")));
    scheduler.tick(1s);
    CHECK(notes() == "1000: a, b, new b");
}

TEST_CASE_METHOD(Scene, "a machine that has left its owner is stopped when that goes") {
    catch_faults();
    auto raider = std::make_unique<Raider>();
    raider->machine = spawn(patrol(*this, *raider));
    const Machine stray = std::move(raider->machine);
    scheduler.tick(500ms);
    raider.reset();
    scheduler.tick(1s);
    CHECK(notes() == "500: fault in patrol");
}
