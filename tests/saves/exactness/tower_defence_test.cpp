// A whole game with no marks. Its creeps, towers and bolts come and go, and each has a Machine.

#include "play.hpp"

#include <cmath>

namespace exactness::towers {
namespace {

struct Piece {
    explicit Piece(Scheduler& scheduler) : died(scheduler), brain(scheduler) {}

    void fields(auto& f) {
        f("x", x), f("strength", strength), f("chill", chill), f("died", died), f("brain", brain);
    }

    float x = 0;
    /// A creep's hit points, or a tower's damage.
    int strength = 0;
    int chill = 0;
    Signal<> died;
    Machine brain;
};

struct Field {
    void fields(auto& f) {
        f("gold", gold), f("waves", waves), f("dice", dice), f("director", director);
        f("creeps", creeps), f("towers", towers), f("bolts", bolts);
    }

    int roll(unsigned sides) {
        dice = dice * 1'103'515'245 + 12'345;
        return static_cast<int>((dice >> 16) % sides);
    }

    void play_sound() { sounds += replaying() ? 0 : 1; }

    /// The foremost living creep in range, if any.
    Id target_of(const Piece& tower) {
        for (const Piece& creep : creeps) {
            if (creep.strength > 0 && std::abs(creep.x - tower.x) < 15)
                return creeps.id_of(creep);
        }
        return {};
    }

    Scheduler scheduler;
    int gold = 0;
    int waves = 0;
    unsigned dice = 1;
    std::size_t sounds = 0;
    Roster<Piece> creeps{scheduler};
    Roster<Piece> towers{scheduler};
    Roster<Piece> bolts{scheduler};
    Machine director{scheduler};
};

State falling(Field& field, Piece& creep) {
    const int bounty = 1 + field.roll(5);
    creep.died.send();
    field.play_sound();
    co_await 300ms;
    field.gold += bounty;
    field.creeps.erase(creep);
}

State advancing(Field& field, Piece& creep) {
    while (creep.x < 30) {
        int company = 0;
        for (const Piece& other : field.creeps)
            company += std::abs(other.x - creep.x) < 10 ? 1 : 0;
        const float from = creep.x;
        const float stride = static_cast<float>(8 + company) / static_cast<float>(1 + creep.chill);
        co_await over(400ms, [&](float part) { creep.x = from + stride * part; });
    }
    creep.strength = 0;
}

State creeping(Field& field, Piece& creep) {
    creep.strength = 4 + field.roll(6);
    co_await race(until([&] { return creep.strength <= 0; }), advancing(field, creep));
    co_yield falling(field, creep);
}

/// Its tower and its target may both go while it flies.
State flying(Field& field, Piece& bolt, Id tower, Id target) {
    const int damage = field.towers.at(tower).strength;
    const float from = field.towers.at(tower).x;
    const float to = field.creeps.at(target).x;
    co_await over(500ms, [&](float part) { bolt.x = from + (to - from) * part; });
    if (Piece* creep = field.creeps.find(target))
        creep->strength -= damage;
    field.scheduler.defer([&field, id = field.bolts.id_of(bolt)] { field.bolts.erase(id); });
}

State shooting(Field& field, Piece& tower) {
    for (;;) {
        const Id target = field.target_of(tower);
        co_await 200ms;
        if (!field.creeps.find(target))
            continue;
        Piece& bolt = field.bolts.add();
        bolt.brain.go(flying, field, bolt, field.towers.id_of(tower), target);
        field.play_sound();
        co_await 200ms;
    }
}

/// It keeps a pointer to a creep that may have gone by its second wait.
State chilling(Field& field, Piece& tower) {
    co_await until([&] { return static_cast<bool>(field.target_of(tower)); });
    if (Piece* creep = field.creeps.find(field.target_of(tower))) {
        const int prize = creep->strength;
        ++creep->chill;
        if (!co_await within(600ms, creep->died))
            --creep->chill;
        co_await 500ms;
        field.gold += prize;
    }
    co_await on(100ms, chilling, field, tower);
}

/// It keeps its pointers on the heap.
State shelling(Field& field, Piece& tower) {
    std::vector<Piece*> marked;
    for (Piece& creep : field.creeps) {
        if (creep.strength > 0 && std::abs(creep.x - tower.x) < 20)
            marked.push_back(&creep);
    }
    co_await 200ms;
    int haul = 0;
    for (Piece* creep : marked)
        haul += creep->strength--;
    co_await 600ms;
    field.gold += haul;
    co_await on(100ms, shelling, field, tower);
}

State directing(Field& field) {
    field.bolts.clear();
    field.towers.clear();
    for (const auto state : {shooting, chilling, shelling, shooting}) {
        Piece& tower = field.towers.add();
        tower.x = static_cast<float>(5 + field.roll(20));
        tower.strength = 2;
        tower.brain.go(state(field, tower));
    }
    int bonus = 0;
    for (int left = 3 + field.roll(2); left > 0; --left) {
        Piece& creep = field.creeps.add();
        creep.brain.go(creeping, field, creep);
        bonus += creep.strength;
        const Duration gap = 200ms + 50ms * field.roll(4);
        co_await gap;
    }
    co_await until([&] { return field.creeps.empty(); });
    field.gold += bonus;
    ++field.waves;
    co_await on(200ms, directing, field);
}

struct Session : testkit::SavedGame {
    Session() {
        saver.states<falling, advancing, creeping, flying, shooting, chilling, shelling,
                     directing>();
        field.director.go(directing, field);
    }

    Saves& saves() override { return saver; }
    std::size_t effects() override { return field.sounds; }

    /// The player upgrades the first tower, and later sells it.
    void step(int tick) override {
        if (tick % 20 == 6)
            ++field.towers.begin()->strength;
        if (tick % 20 == 12)
            field.towers.erase(*field.towers.begin());
        field.scheduler.tick(100ms);
    }

    Field field;
    Saves saver{field.scheduler, field};
};

TEST_CASE("a tower defence with no marks loads exactly at every tick") {
    constexpr int ticks = 45;
    const auto failure =
        testkit::save_test([] { return std::make_unique<Session>(); }, ticks, {.run_on = 10});
    CHECK((failure ? to_string(*failure) : "exact") == "exact");

    Session session;
    for (int tick = 1; tick <= ticks; ++tick)
        session.step(tick);
    CHECK(session.field.waves == 1);
    CHECK(session.field.sounds > 10);
}

} // namespace
} // namespace exactness::towers
