// What the game's own code may do to a load, and the cases that random programs have found.

#include "world.hpp"

#include <costate/inspect.hpp>
#include <costate/rewind.hpp>

#include <optional>
#include <stdexcept>

namespace saving {
namespace {

/// Its states and `restore_data` call `hook`, and its named objects can be destroyed.
struct Fragile {
    Names names() {
        Names all;
        all.add("game", *this);
        all.add("input", *input);
        all.add("body", *body);
        all.add("machine", *machine);
        all.add("other", other);
        return all;
    }

    std::function<void(std::string_view)> hook = [](std::string_view) {};
    int alive = 0;
    std::unique_ptr<Scheduler> clock = std::make_unique<Scheduler>();
    std::unique_ptr<Saves> saves = std::make_unique<Saves>(*clock, Saves::by_hand);
    std::unique_ptr<Input<Key>> input = std::make_unique<Input<Key>>(*clock);
    std::unique_ptr<Resumable> body;
    std::unique_ptr<Machine> machine = std::make_unique<Machine>(*clock, "machine");
    Machine other{*clock, "other"};
};

State hooked(Fragile& game) {
    ++game.alive;
    const auto leave = on_exit([&] {
        --game.alive;
        game.hook("exit");
    });
    const auto guard = while_active([&] { game.hook("guard"); }, [] {});
    co_await 100ms;
    game.hook("replay");
    co_await 300ms;
}

State awaiting_body(Fragile& game) {
    co_await *game.body;
}

Json start(Fragile& game) {
    game.saves->states<hooked, awaiting_body>();
    game.body = std::make_unique<Resumable>(hooked(game));
    game.machine->go(hooked, game);
    game.other.go(awaiting_body, game);
    game.clock->tick(200ms);
    game.input->press(Key::jump);
    return game.saves->save(game.names()).doc;
}

/// Loads, and calls `action` once, when `moment` comes. Returns the error, if there is one.
std::string load_with(Fragile& game, const Json& doc, std::string_view moment,
                      const std::function<void()>& action) {
    bool is_done = false;
    game.hook = [&](std::string_view now) {
        if (now == moment && !std::exchange(is_done, true))
            action();
    };
    int calls = 0;
    std::string error;
    try {
        const auto restore = [&] { game.hook(++calls == 1 ? "first restore" : "second restore"); };
        for (const SaveProblem& problem : game.saves->load(doc, game.names(), restore))
            error += to_string(problem);
    } catch (const std::exception& thrown) {
        error = thrown.what();
    }
    game.hook = [](std::string_view) {};
    return is_done ? error : "the moment never came";
}

TEST_CASE("a load fails, with all machines stopped, if what it needs is destroyed meanwhile") {
    const std::map<std::string, void (*)(Fragile&)> ends{
        {"the Scheduler", [](Fragile& game) { game.clock.reset(); }},
        {"the Saves", [](Fragile& game) { game.saves.reset(); }},
        {"the Input 'input'", [](Fragile& game) { game.input.reset(); }},
        {"the Resumable 'body'", [](Fragile& game) { game.body.reset(); }},
        {"the Machine 'machine'", [](Fragile& game) { game.machine.reset(); }}};
    const std::map<std::string, std::string> culprits{{"exit", "an exit action of the old game"},
                                                      {"first restore", "restore_data"},
                                                      {"replay", "a replay"},
                                                      {"second restore", "restore_data"},
                                                      {"guard", "the `on` of a while_active"}};
    for (const auto& end : ends) {
        for (const auto& [moment, culprit] : culprits) {
            CAPTURE(end.first, moment);
            Fragile game;
            const Json doc = start(game);
            const std::string error = load_with(game, doc, moment, [&] { end.second(game); });
            const std::string expected = fmt::format(
                "load has failed, and all machines are stopped: {} was destroyed or replaced by {}",
                end.first, culprit);
            const std::string cause = error.substr(std::min(error.find("load has"), error.size()));
            CHECK(cause.substr(0, cause.find(". ")) == expected);
            CHECK(game.alive == 0);
            CHECK_FALSE(game.other.running());
            if (game.clock)
                game.clock->tick(1s);
            game.body.reset();
            CHECK(game.alive == 0);
        }
    }
}

TEST_CASE("a restore_data that throws leaves all machines stopped, and the game able to load") {
    for (const char* moment : {"first restore", "second restore"}) {
        Fragile game;
        const Json doc = start(game);
        const std::string tree = to_string(*game.clock);
        CHECK(load_with(game, doc, moment, [] { throw std::runtime_error{"no"}; }) == "no");
        CHECK(game.alive == 0);

        game.input->press(Key::attack);
        game.clock->tick(0s);
        CHECK(game.input->down(Key::attack));
        CHECK(!game.input->down(Key::jump));
        CHECK(game.saves->load(game.saves->save(game.names()).doc, game.names(), [] {}).empty());
        CHECK(game.saves->load(doc, game.names(), [] {}).empty());
        CHECK(to_string(*game.clock) == tree);
    }
}

TEST_CASE("until a load is whole, nothing starts, moves or replaces what it has been named") {
    for (const char* moment : {"exit", "first restore", "replay", "second restore"}) {
        CAPTURE(moment);
        Fragile game;
        const Json doc = start(game);
        const std::string tree = to_string(*game.clock);
        const auto meddle = [&] {
            std::swap(*game.machine, game.other);
            *game.machine = game.clock->spawn(hooked, game);
            game.other.detach();
            game.other.go(hooked, game);
            Resumable another{hooked(game)};
            std::swap(*game.body, another);
            CHECK_THROWS_AS(game.clock->tick(1s), Error);
            CHECK_THROWS_AS(game.saves->save(game.names()), Error);
        };
        const std::string message = load_with(game, doc, moment, meddle);
        CAPTURE(message);
        CHECK(message.empty());
        CHECK(to_string(*game.clock) == tree);
        CHECK(game.machine->name() == "machine");
        CHECK(game.other.name() == "other");
    }
}

/// Goes wrong in a replay in the way that `World::number` says, if `level` is the tens of that.
bool slips(const World& world, int level, int way) {
    return replaying() && world.number == level * 10 + way;
}

State nested(World& world, int level);

Task<> descend(World& world, int level) {
    co_await 100ms;
    if (slips(world, level, 1))
        throw std::runtime_error{"slip"};
    if (slips(world, level, 2))
        co_return;
    if (slips(world, level, 3))
        co_await world.bell;
    if (slips(world, level, 4))
        co_yield nested(world, 0);
    if (level == 0) {
        co_await never();
    } else if (level % 2 == 0) {
        co_await all(nested(world, level - 1), 100ms);
    } else {
        Resumable body{nested(world, level - 1)};
        co_await within(level == 1 ? 200ms : 1h, body);
        co_await never();
    }
}

State nested(World& world, int level) {
    ++world.sounds;
    const auto leave = on_exit([&] { --world.sounds; });
    if (slips(world, level, 5))
        throw std::runtime_error{"slip"};
    if (slips(world, level, 6))
        co_return;
    co_await descend(world, level);
}

TEST_CASE("a replay that throws, ends or goes astray at any depth starts only that state again") {
    for (int slip = 1; slip < 50; ++slip) {
        if (slip % 10 == 0 || slip % 10 > 6)
            continue;
        CAPTURE(slip);
        World world;
        world.saver.states<nested>();
        world.a.go(nested, world, 4);
        world.run(8);
        world.a.push(nested, world, 4);
        world.run(8);
        world.number = slip;
        world.load(world.save());
        REQUIRE(world.problems.size() == 2);
        CHECK(world.problems[0].kind == SaveProblem::Kind::diverged);
        world.number = 0;
        world.run(8);
        // The pushed copy, and a frozen child, start again only as they thaw.
        const int frozen = 5 - slip / 10 - (slip % 10 >= 5 ? 1 : 0);
        CHECK(static_cast<int>(world.sounds) == frozen + (slip < 10 ? frozen : 5));
        world.load(world.save());
        world.a.stop();
        CHECK(world.sounds == 0);
    }
}

State ticking(World& world) {
    co_await 600ms;
    world.note("{} ticked", world.b.name());
}

State holding(World& world) {
    const Hold hold = world.b.hold();
    co_await race(world.b.finished(), 900ms);
    world.note("let go");
}

TEST_CASE("a hold and a finished() stay on their machine when its Machine is given another") {
    const auto setup = [](World& w) {
        w.saver.states<ticking, holding>();
        w.b.go(ticking, w);
        w.a.go(holding, w);
        w.script = {{2, [&] {
                         w.b.detach();
                         w.b = w.clock.spawn("new", ticking, w);
                     }}};
    };
    CHECK(log_through_saves(setup, 16) == "700: new ticked; 900: let go; 1500: new ticked");
}

State timed(World& world) {
    world.cooldown = co_await stopwatch();
    co_await never();
}

State reading(World& world, Stopwatch watch) {
    co_await 500ms;
    world.note("{}", watch.elapsed() / 1ms);
}

TEST_CASE("a Stopwatch argument goes on after its machine was destroyed") {
    const auto setup = [](World& w) {
        w.saver.states<timed, reading>();
        w.c = w.clock.spawn(timed, w);
        w.a.go(reading, w, Stopwatch{w.cooldown});
        w.script = {{3, [&] { w.c = {}; }}};
    };
    CHECK(log_through_saves(setup, 6) == "500: 500");
}

State in_the_slack(World& world) {
    co_await 100'000'500ns;
    co_await 150ms;
    world.note("{} {}", world.clock.now().count(), world.a.time_in_state().count());
}

TEST_CASE("a timer that began just past the end of a tick keeps its instant") {
    const auto setup = [](World& w) {
        w.saver.states<in_the_slack>();
        w.a.go(in_the_slack, w);
    };
    CHECK(log_through_saves(setup, 3) == "250: 250000500 250000500");
}

State setting_a_clock(World& world) {
    co_await 100'000'500ns;
    world.b.set_speed(2);
    world.b.set_speed(1);
}

TEST_CASE("a clock that was set just past the end of a tick stays ahead") {
    const auto setup = [](World& w) {
        w.saver.states<setting_a_clock, in_the_slack>();
        w.a.go(setting_a_clock, w);
        w.script = {{2, [&] { w.b.go(in_the_slack, w); }}};
    };
    CHECK(log_through_saves(setup, 4) == "350: 350001000 0");
}

TEST_CASE("a snapshot from before the Saves does not stop it recording") {
    Scheduler clock;
    Rewind rewind{clock, Rewind::unchecked};
    const Snapshot before = rewind.snapshot();
    Saves saves{clock, Saves::by_hand};
    rewind.restore(before);
    World world;
    saves.states<ticking>();
    Machine machine = clock.spawn(ticking, world);
    Names names;
    names.add("world", world);
    names.add("machine", machine);
    CHECK(saves.save(names).doc["machines"][0]["frame"]["state"] == "saving::ticking");
}

} // namespace
} // namespace saving
