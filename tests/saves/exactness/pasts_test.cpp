// A replay gets the answers and the data that each stretch had, and nothing that it does lasts.

#include "play.hpp"

#include <costate/rewind.hpp>

#include <memory>
#include <optional>
#include <utility>

namespace exactness {
namespace {

State summoning(Game& game) {
    const bool had_pet = game.b.running();
    game.b = game.scheduler.spawn(idle, game);
    const bool has_pet = game.b.running();
    co_await 200ms;
    game.note(10 * had_pet + has_pet);
}

State rewarding(Game& game, bool is_a_setting) {
    if (!replaying())
        (void)game.volume.get();
    const int reward = is_a_setting ? game.difficulty.get() : game.path.get().front();
    co_await 200ms;
    game.note(reward);
}

State asking_twice(Game& game) {
    if (!replaying())
        (void)game.orders.size();
    game.orders.send(1);
    const bool is_empty = game.orders.size() == 0;
    co_await 200ms;
    game.note(is_empty);
}

TEST_CASE("an answer goes to the call that recorded it") {
    const Way way = EITHER_WAY;
    CHECK(log_through_saves<summoning, idle>(way, 3) == "200: 1");
    CHECK(log_through_saves(way, 3, [](Play& play) { play.start<rewarding>(false); }) == "200: 4");
}

TEST_CASE("a load is refused if a guard leaves it unknown whose an answer is") {
    Play play{EITHER_WAY};
    if (GENERATE(false, true))
        play.start<asking_twice>();
    else
        play.start<rewarding>(true);
    CHECK_THROWS_WITH(play.load(play.save()),
                      ContainsSubstring("cannot tell which of two calls an answer is for"));
}

State paying(Game& game) {
    co_await 200ms;
    game.note("paid");
}

State looting(Game& game) {
    if (!replaying())
        game.orders = Mailbox<int>{game.scheduler};
    Mailbox<int> loot{game.scheduler};
    loot.send(100);
    co_await 200ms;
    const int coins = co_await loot;
    game.note(coins);
}

State staging(Game& game) {
    if (!replaying()) {
        game.b = Machine{};
        game.b = game.scheduler.spawn(idle, game);
    }
    Machine scene = game.scheduler.spawn(paying, game);
    co_await scene.finished();
    game.note("over");
}

TEST_CASE("what a guard skips making does not take the place of a later local") {
    const Way way = EITHER_WAY;
    CHECK(log_through_saves<looting>(way, 3) == "200: 100");
    CHECK(log_through_saves<staging, paying, idle>(way, 3) == "200: paid; 200: over");
}

State refereeing(Game& game) {
    Saved<Machine> attacker = game.scheduler.spawn("A", idle, game);
    Saved<Machine> defender = game.scheduler.spawn("B", idle, game);
    co_await 100ms;
    for (;;) {
        checkpoint();
        co_await 100ms;
        game.note(attacker->name());
        std::swap(*attacker, *defender);
    }
}

TEST_CASE("Saved machines that have traded places come back as they were") {
    CHECK(log_through_saves<refereeing, idle>(EITHER_WAY, 5) == "200: A; 300: B; 400: A; 500: B");
}

Task<> block(Game& game, bool is_guarded) {
    const auto buff = while_active([&] { game.number += is_guarded && replaying() ? 0 : 5; },
                                   [&] { game.number -= 5; });
    co_await 300ms;
    game.note(game.number);
}

State blocking(Game& game, bool is_guarded) {
    co_await block(game, is_guarded);
    game.note(game.number);
}

TEST_CASE("a load does not add the buff of a while_active again") {
    const Way way = EITHER_WAY;
    const bool is_guarded = GENERATE(false, true);
    const auto start = [&](Play& play) { play.start<blocking>(is_guarded); };
    CHECK(log_through_saves(way, 4, start) == "300: 5; 300: 0");
}

State bouncing(Game& game, bool has_checkpoints) {
    game.number = 0;
    while (game.number < 3) {
        if (has_checkpoints)
            checkpoint();
        co_await next_frame();
        ++game.number;
    }
    while (game.number > 0) {
        if (has_checkpoints)
            checkpoint();
        co_await next_frame();
        game.note(--game.number);
    }
}

TEST_CASE("loops that test a field load exactly, with checkpoints or without") {
    const bool has_checkpoints = GENERATE(false, true);
    const auto start = [&](Play& play) { play.start<bouncing>(has_checkpoints); };
    CHECK(log_through_saves(Way::fields, 7, start) == "300: 2; 400: 1; 500: 0");
}

// Containers.

State walking_route(Game& game) {
    for (const int cell : game.route) {
        co_await 100ms;
        game.note(cell);
    }
}

State walking_path(Game& game) {
    for (const int cell : game.path.get()) {
        co_await 100ms;
        game.note(cell);
    }
}

State walking_copy(Game& game) {
    const Saved<Route> copy = game.route;
    for (const int cell : *copy) {
        co_await 100ms;
        game.note(cell);
    }
}

State selling(Game& game) {
    for (auto& [name, count] : game.stock) {
        co_await 100ms;
        game.note(name + std::to_string(count--));
    }
}

State spelling(Game& game) {
    for (const char letter : game.log) {
        co_await 100ms;
        game.number = static_cast<unsigned char>(letter);
        game.route.push_back(game.number);
    }
}

TEST_CASE("a loop over a Property or a Saved local goes on") {
    const Way way = EITHER_WAY;
    CHECK(log_through_saves<walking_path>(way, 4) == "100: 4; 200: 5; 300: 6");
    CHECK(log_through_saves<walking_copy>(way, 4) == "100: 1; 200: 2; 300: 3");
}

TEST_CASE("a loop over a field goes on, and sees what has changed in it") {
    CHECK(log_through_saves(Way::fields, 4, [](Play& play) {
              play.start<walking_route>();
              play.script[2] = [&] { play.game.route[2] = 9; };
          }) == "100: 1; 200: 2; 300: 9");
    CHECK(log_through_saves(Way::fields, 5, [](Play& play) {
              play.start<selling>();
              play.script[2] = [&] { play.game.stock["dates"] = 4; };
              play.script[3] = [&] { play.game.stock.erase("ale"); };
          }) == "100: ale1; 200: bread2; 300: cheese3; 400: dates4");
    const std::string text = "longer than any string keeps within itself";
    CHECK(log_through_saves(Way::fields, 3, [&](Play& play) {
              play.game.log = text;
              play.start<spelling>();
          }) == text);
}

State watching_first(Game& game) {
    const int& first = game.route.front();
    co_await 300ms;
    game.note(first);
}

TEST_CASE("a reference into a field that grows within its capacity stays valid") {
    Play first;
    first.game.route.reserve(100);
    first.start<watching_first>();
    first.game.route.resize(50);
    first.game.route[0] = 8;
    Play second;
    second.saver.states<watching_first>();
    second.load(first.save());
    CHECK(second.run(3) == "300: 8");
}

State watching_local(Game& game) {
    Saved<Route> cells;
    cells->reserve(100);
    cells->push_back(1);
    const int& first = cells->front();
    co_await race(300ms,
                  each_frame([&](float) { cells->resize(cells->size() + 20, ++(*cells)[0]); }));
    game.note(first);
}

/// A replay does not call the function, so it reserves nothing.
State watching_reserved(Game& game) {
    Saved<Route> cells = [] {
        Route made{1};
        made.reserve(100);
        return made;
    };
    const int& first = cells->front();
    co_await race(300ms, each_frame([&](float) { cells->push_back(2); }));
    game.note(first);
}

TEST_CASE("a reference into a Saved local that has grown is exact") {
    const Way way = EITHER_WAY;
    Play unsaved{way};
    unsaved.start<watching_local>();
    CHECK(log_through_saves<watching_local>(way, 4) == unsaved.run(4));
}

TEST_CASE("a load is refused if it would leave a reference into storage that has gone") {
    const Way way = EITHER_WAY;
    Play first{way};
    first.start<watching_reserved>();
    first.run(2);
    Play second{way};
    second.saver.states<watching_reserved>();
    CHECK_THROWS_WITH(second.load(first.save()),
                      ContainsSubstring("'watching_reserved' points into a container"));
}

std::size_t bytes_after_walking(Way way, int cells) {
    Play play{way};
    play.game.route.assign(static_cast<std::size_t>(cells), 1234);
    play.start<walking_copy>();
    for (int tick = 1; tick < cells; ++tick) {
        play.run(1);
        play.game.log.clear();
    }
    return play.save().size();
}

TEST_CASE("a Saved local or a field that does not change is stored once") {
    const Way way = EITHER_WAY;
    CHECK(bytes_after_walking(way, 400) < 12 * bytes_after_walking(way, 40));
}

// Loops.

State pension(Game& game) {
    game.number += 500;
    for (;;) {
        co_await 100ms;
        ++game.number;
    }
}

TEST_CASE("an endless loop forgets its laps, and grants nothing again") {
    const Way way = EITHER_WAY;
    Play first{way};
    first.start<pension>();
    first.run(10);
    const std::size_t early = first.save().size();
    first.run(1490);
    if (way == Way::fields)
        CHECK(first.save().size() < early + 50);
    Play second{way};
    second.saver.states<pension>();
    second.load(first.save());
    second.run(2);
    CHECK(second.game.number == 500 + 1502);
}

State paying_by_rate(Game& game, float rate) {
    const std::int64_t price = std::int64_t{12'000} << 32;
    for (;;) {
        co_await 100ms;
        co_await race(next_frame(), 1s);
        game.number += static_cast<int>(rate) + static_cast<int>(price >> 32);
    }
}

TEST_CASE("a loop forgets its laps though a number or an ended wait looks like an address") {
    Play play{Way::fields};
    play.start<paying_by_rate>(2.0F);
    play.run(20);
    const std::size_t early = play.save().size();
    play.run(1480);
    CHECK(play.save().size() < early + 50);
}

State tallying(Game& game) {
    Route tally(1);
    for (;;) {
        co_await 100ms;
        game.number = ++tally[0];
    }
}

State counting(Game& game) {
    for (int lap = 1;; ++lap) {
        co_await 100ms;
        game.number = lap;
    }
}

State watching_tally(Game& game) {
    const auto tally = std::make_unique<int>(0);
    for (;;) {
        co_await race(until([count = tally.get()] { return *count < 0; }), 100ms);
        game.number = ++*tally;
    }
}

State showing_tally(Game& game) {
    const auto tally = std::make_unique<int>(0);
    for (;;) {
        co_await race(each_frame([count = tally.get()](float) { (void)count; }), 100ms);
        game.number = ++*tally;
    }
}

State fading_tally(Game& game) {
    const auto tally = std::make_unique<int>(0);
    for (;;) {
        co_await over(100ms, [count = tally.get()](float) { (void)count; });
        game.number = ++*tally;
    }
}

TEST_CASE("a loop keeps its laps if the heap memory that it owns is captured by its wait") {
    Play play{Way::fields};
    play.saver.states<watching_tally, showing_tally, fading_tally>();
    play.game.a.go(GENERATE(&watching_tally, &showing_tally, &fading_tally)(play.game));
    play.run(20);
    play.load(play.save());
    play.run(1);
    CHECK(play.game.number == 21);
}

TEST_CASE("a loop whose locals or heap memory differ keeps its laps, up to the limit") {
    Play play{EITHER_WAY};
    play.saver.states<tallying, counting>();
    play.game.a.go(GENERATE(&tallying, &counting)(play.game));
    const std::string state{play.game.a.state()};
    play.run(600);
    play.load(play.save());
    play.run(1);
    CHECK(play.game.number == 601);
    play.run(400);
    CHECK_THROWS_WITH(play.save(), ContainsSubstring("too_long in '" + state) &&
                                       ContainsSubstring("have the state yield itself") &&
                                       !ContainsSubstring("checkpoint"));
}

// Rewind.

struct Camp {
    explicit Camp(Scheduler& scheduler) : tents(scheduler), cook(scheduler) {}

    struct Tent {
        void fields(auto& f) { f("meals", meals); }
        int meals = 0;
    };

    void fields(auto& f) { f("food", food), f("tents", tents), f("cook", cook); }

    int food = 1;
    Roster<Tent> tents;
    Machine cook;
};

State cooking(Camp& camp) {
    for (;;) {
        Camp::Tent& tent = camp.tents.add();
        const int portion = tent.meals = camp.food;
        camp.food = 0;
        co_await 1s;
        camp.food = portion + tent.meals;
        camp.tents.erase(tent);
    }
}

TEST_CASE("a snapshot has the pasts, both those of play and those of a load") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    Camp& camp = rewind.make<Camp>(scheduler);
    Saves saves{scheduler, camp};
    saves.states<cooking>();
    camp.cook.go(cooking, camp);
    scheduler.tick(2500ms);
    const Snapshot snapshot = rewind.snapshot();
    const Json early = saves.save().doc;
    scheduler.tick(3s);
    const Json late = saves.save().doc;

    rewind.restore(snapshot);
    CHECK(saves.save().doc == early);
    scheduler.tick(3s);
    CHECK(saves.save().doc == late);

    saves.load(early);
    const Snapshot loaded = rewind.snapshot();
    scheduler.tick(10s);
    rewind.restore(loaded);
    saves.load(saves.save().doc);
    scheduler.tick(4s);
    REQUIRE(camp.tents.size() == 1);
    CHECK(camp.tents.begin()->meals == 64);
}

} // namespace
} // namespace exactness
