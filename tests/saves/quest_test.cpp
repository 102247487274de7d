// The listings of docs/saves.md.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/save_test.hpp>

#include <memory>
#include <string>
#include <vector>

namespace quest {
namespace {

using namespace costate;
using namespace std::chrono_literals;

// listing: game
struct Progress {
    int coins = 0;
    int wolves_slain = 0;
    unsigned dice = 1;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, coins, wolves_slain, dice)

struct Village {
    Scheduler scheduler;
    Saves saves{scheduler, Saves::by_hand}; // before any state
    Progress progress;
    Signal<> talked{scheduler};
    Machine quest{scheduler};
    int fanfares = 0; // stands for a sound, which is not saved
};
// end listing

State bounty(Village& village);
State pension(Village& village);

// listing: errand
State errand(Village& village) {
    co_await village.talked;
    village.progress.coins += 5; // an advance
    co_await 2s;
    co_yield bounty(village);
}
// end listing

// listing: bounty
int roll(Progress& progress) {
    progress.dice = progress.dice * 5 + 3;
    return static_cast<int>(progress.dice % 3) + 1;
}

State bounty(Village& village) {
    Progress& progress = village.progress;
    const Saved<int> slain_before = progress.wolves_slain;
    const Saved<int> wanted = [&] { return roll(progress); };
    co_await until([&] { return progress.wolves_slain - *slain_before >= *wanted; });
    progress.coins += 10 * *wanted;
    if (!replaying())
        ++village.fanfares;
    co_await village.talked;
    co_yield pension(village);
}
// end listing

// listing: pension
State pension(Village& village) {
    Saved<int> payment = 1;
    for (;;) {
        checkpoint();
        co_await 1s;
        village.progress.coins += *payment;
        ++*payment;
    }
}
// end listing

// listing: start
void start(Village& village) {
    village.saves.states<errand, bounty, pension>();
    village.quest.go(errand, village);
}

Names names_of(Village& village) {
    Names names;
    names.add("village", village);
    names.add("talked", village.talked);
    names.add("quest", village.quest);
    return names;
}
// end listing

// listing: save
std::string save(Village& village) {
    const SaveResult saved = village.saves.save(names_of(village));
    return nlohmann::json{{"progress", village.progress}, {"machines", saved.doc}}.dump();
}

std::vector<SaveProblem> load(Village& village, const std::string& text) {
    const nlohmann::json file = nlohmann::json::parse(text);
    const auto progress = file.at("progress").get<Progress>();
    return village.saves.load(file.at("machines"), names_of(village),
                              [&] { village.progress = progress; });
}
// end listing

// listing: test
struct VillageTest final : testkit::SavedGame {
    VillageTest() { start(village); }

    Scheduler& scheduler() override { return village.scheduler; }
    Saves& saves() override { return village.saves; }
    Names names() override { return names_of(village); }
    nlohmann::json data() override { return village.progress; }
    void restore(const nlohmann::json& data) override { data.get_to(village.progress); }
    std::size_t effects() override { return static_cast<std::size_t>(village.fanfares); }

    void step(int tick) override {
        if (tick == 2 || tick == 60)
            village.talked.send();
        if (tick % 10 == 0)
            ++village.progress.wolves_slain;
        village.scheduler.tick(100ms);
    }

    Village village;
};

TEST_CASE("the quest can be saved at any tick") {
    const auto failure = testkit::save_test([] { return std::make_unique<VillageTest>(); }, 100);
    INFO((failure ? to_string(*failure) : ""));
    CHECK(!failure);
}
// end listing

TEST_CASE("a load grants no coin and plays no fanfare again") {
    VillageTest first;
    for (int tick = 1; tick <= 55; ++tick)
        first.step(tick);
    REQUIRE(first.village.progress.coins == 35);

    VillageTest second;
    CHECK(load(second.village, save(first.village)).empty());
    CHECK(second.village.progress.coins == 35);
    CHECK(second.village.quest.state() == "bounty");
    for (int tick = 56; tick <= 90; ++tick)
        second.step(tick);
    CHECK(second.village.progress.coins == 35 + 1 + 2 + 3);
    CHECK(second.village.fanfares == 0);
}

} // namespace
} // namespace quest
