#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/rewind.hpp>

#include <optional>
#include <unordered_set>
#include <vector>

namespace {

struct Camp;

struct Goblin {
    explicit Goblin(Camp& its_camp);
    Goblin(const Goblin&) = delete;
    ~Goblin();

    Camp& camp;
    int number;
    Machine brain;
};

struct Camp : Scene {
    std::vector<int> numbers() {
        std::vector<int> all;
        all.reserve(goblins.size());
        for (const Goblin& goblin : goblins)
            all.push_back(goblin.number);
        return all;
    }

    int made = 0;
    Roster<Goblin> goblins{scheduler, *this};
};

Goblin::Goblin(Camp& its_camp) : camp(its_camp), number(++camp.made), brain(camp.scheduler) {}

Goblin::~Goblin() {
    camp.note("gone", number);
}

State expiring(Goblin& goblin, Duration life) {
    const auto guard = on_exit([&] { goblin.camp.note("exit", goblin.number); });
    co_await life;
    goblin.camp.goblins.erase(goblin);
    goblin.camp.note("left", static_cast<double>(goblin.camp.goblins.size()));
    co_await 0s;
    goblin.camp.note("ran on");
}

struct Arrow {
    Machine flight;
    int metres = 0;
};

State flying(Roster<Arrow>& arrows, Arrow& arrow) {
    for (; arrow.metres < 3; ++arrow.metres)
        co_await 100ms;
    arrows.erase(arrow);
}

} // namespace

TEST_CASE_METHOD(Camp, "members keep their address and id while others come and go") {
    Goblin& first = goblins.add();
    const Id id = goblins.id_of(first);
    std::unordered_set<Id> ids{id};
    for (int count = 0; count < 1000; ++count) {
        const Id other = goblins.id_of(goblins.add());
        ids.insert(other);
        goblins.erase(other);
        goblins.erase(other);
        REQUIRE(goblins.find(other) == nullptr);
    }
    CHECK(ids.size() == 1001);
    CHECK(&goblins.at(id) == &first);
    CHECK(numbers() == std::vector{1});
    CHECK((id && !Id{} && !goblins.find(Id{})));
}

TEST_CASE_METHOD(Camp, "a loop may add and erase, and visits what it adds") {
    for (int count = 0; count < 40; ++count)
        goblins.add();
    std::vector<int> visited;
    for (const Goblin& goblin : goblins) {
        visited.push_back(goblin.number);
        if (goblin.number == 2) {
            goblins.clear();
            goblins.add();
        }
    }
    CHECK(visited == std::vector{1, 2, 41});
}

TEST_CASE_METHOD(Camp,
                 "a state may erase its own owner, which is whole until its exit actions end") {
    Goblin& goblin = goblins.add();
    goblin.brain.go(expiring, goblin, 1s);
    run(1, 2s);
    CHECK(notes() == "1000: left 0, gone 1, exit 1");
}

TEST_CASE_METHOD(Camp, "a member that another machine erases runs no more, even in that instant") {
    const Machine archer = spawn([&]() -> State {
        co_await 1s;
        goblins.clear();
        note("shot");
    });
    for (int count = 0; count < 2; ++count) {
        Goblin& goblin = goblins.add();
        goblin.brain.go(expiring, goblin, 1s);
    }
    run(1, 2s);
    CHECK(notes() == "1000: shot, gone 2, exit 2, gone 1, exit 1");
}

TEST_CASE_METHOD(Camp, "an update may erase its owner, and the crowd around it goes on") {
    for (int count = 0; count < 3; ++count) {
        Goblin& goblin = goblins.add();
        goblin.brain.go(
            [](Goblin& self) -> State {
                co_await each_frame([&self](float) {
                    self.camp.note("update", self.number);
                    if (self.number == 2)
                        self.camp.goblins.erase(self);
                });
            },
            goblin);
    }
    run(2, 10ms);
    CHECK(notes() == "0: update 1, update 2, gone 2, update 3; 10: update 1, update 3");
}

TEST_CASE_METHOD(Camp, "what is not of a roster is an error that names the fix") {
    Roster<Goblin> others{scheduler, *this};
    const Goblin& stranger = others.add();
    const Goblin local{*this};
    CHECK(error_of([&] { goblins.erase(stranger); }) == Mentioning{"not one of its members"});
    CHECK(error_of([&] { goblins.erase(local); }) == Mentioning{"not a copy"});
    CHECK(error_of([&] { return &goblins.at(others.id_of(stranger)); }) == Mentioning{"Use find"});
}

TEST_CASE("a roster may outlive its scheduler, but then takes no member") {
    std::optional<Scheduler> scheduler{std::in_place};
    Roster<Arrow> arrows{*scheduler};
    Arrow& arrow = arrows.add();
    arrow.flight = scheduler->spawn(flying, arrows, arrow);
    scheduler.reset();
    CHECK_FALSE(arrow.flight.running());
    CHECK(error_of([&] { arrows.add(); }) == Mentioning{"Scheduler has been destroyed"});
}

TEST_CASE("a roster in a rewound arena is rewound with its members") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& arrows = rewind.make<Roster<Arrow>>(scheduler);
    Arrow& arrow = arrows.add();
    const Id id = arrows.id_of(arrow);
    arrow.flight = scheduler.spawn(flying, arrows, arrow);
    scheduler.tick(150ms);
    const Snapshot snapshot = rewind.snapshot();
    scheduler.tick(1s);
    CHECK(arrows.empty());
    arrows.add();
    rewind.restore(snapshot);
    CHECK(arrows.size() == 1);
    CHECK(arrows.at(id).metres == 1);
    scheduler.tick(150ms);
    CHECK(arrows.empty());
}

TEST_CASE_METHOD(Camp, "an erased member does not run when its group is resumed") {
    TimeGroup level{scheduler};
    level.pause();
    for (int count = 0; count < 2; ++count) {
        Machine& brain = goblins.add().brain;
        level.add(brain);
        brain.go(count == 0 ? walk() : swim());
    }
    const Machine menu = spawn([&]() -> State {
        goblins.erase(*goblins.begin());
        level.resume();
        co_return;
    });
    CHECK(notes() == "0: gone 1, enter swim");
}

TEST_CASE_METHOD(Camp, "a member runs no more once the end of a Resumable's child has erased it") {
    Goblin& goblin = goblins.add();
    const auto erasing = [&]() -> State {
        const auto last = on_exit([&] { goblins.erase(goblin); });
        co_await never();
    };
    std::optional<Resumable> child{erasing()};
    const auto leave = [&]() -> Task<> {
        co_await 1s;
        child.reset();
    };
    const bool is_from_inside = GENERATE(false, true);
    goblin.brain.go([&]() -> State {
        co_await race(*child, leave());
        note("ran on");
    });
    if (is_from_inside)
        run(1, 1s);
    child.reset();
    CHECK(notes() == (is_from_inside ? "1000: gone 1" : "0: gone 1"));
}
