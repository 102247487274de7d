// What a load does besides the replay, what cannot be replayed, and what is refused.

#include "world.hpp"

#include <costate/inspect.hpp>
#include <costate/rewind.hpp>

#include <stdexcept>

namespace saving {
namespace {

struct Unlisted {
    int value = 0;
};

State timer(World& world) {
    co_await 1s;
    world.note("time");
}

State leaving(World& world) {
    const auto leave = on_exit([&] {
        ++world.sounds;
        world.bell.send();
        world.b.go(timer, world);
        world.clock.spawn(timer, world).detach();
        world.clock.defer([&] { world.note("deferred"); });
    });
    co_await never();
}

State checking(World& world) {
    co_await until([&] { return ++world.sounds, world.number > 0; });
    world.note("seen");
}

State lit_inside(World& world, std::string& lights) {
    const auto light =
        while_active([&] { lights += replaying() ? "?" : "B"; }, [&] { lights += "b"; });
    co_await world.bell;
}

State lit(World& world, std::string& lights) {
    {
        const auto past = while_active([&] { lights += "P"; }, [&] { lights += "p"; });
        const auto undo = on_cancel([&] { lights += "!"; });
        const auto leave = on_exit([&] { lights += "x"; });
        co_await 100ms;
    }
    const auto light = while_active([&] { lights += "A"; }, [&] { lights += "a"; });
    co_await lit_inside(world, lights);
}

State spinning(World& world) {
    const auto leave = on_exit([&] { world.note("again"); });
    for (int lap = 0;; ++lap) {
        co_await next_frame();
        world.number = lap;
    }
}

Task<> failing() {
    co_await 100ms;
    throw std::runtime_error{"failed"};
}

State catching(World& /*world*/) {
    for (;;) {
        checkpoint();
        try {
            co_await failing();
        } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch)
        }
        co_await 200ms;
    }
}

Task<Unlisted> give_unlisted() {
    co_return Unlisted{1};
}

State meeting_unlisted(World& /*world*/) {
    co_await give_unlisted();
    co_await 1s;
}

State pointing(World& /*world*/) {
    static int nameless = 0;
    const Saved<int*> pointer = &nameless;
    co_await 1s;
}

State taking(World& /*world*/, Unlisted /*value*/) {
    co_await 1s;
}

State referring(World& /*world*/, int& /*number*/) {
    co_await 1s;
}

State passing_on(World& world, int& number) {
    co_await next_frame();
    co_yield referring(world, number);
}

State lending(World& world) {
    int plain = 0;
    co_await passing_on(world, plain);
}

State saving_inside(World& world) {
    co_await next_frame();
    world.note("{}", error_of([&] { world.save(); }));
}

State lapping(World& world) {
    for (;;) {
        checkpoint();
        co_await 100ms;
        co_await race(world.bell, next_frame());
    }
}

void list_all(World& w) {
    w.saver.states<timer, leaving, checking, spinning, catching, meeting_unlisted, pointing, taking,
                   referring, lending, saving_inside, lapping>();
}

std::string refusal_of(const Setup& setup) {
    World w;
    list_all(w);
    setup(w);
    return error_of([&] { w.save(); });
}

TEST_CASE("a load runs the old machines' exit actions, but drops what they send, start or defer") {
    World w;
    list_all(w);
    const Json empty = w.save();
    w.a.go(leaving, w);
    w.run(3);
    w.load(empty);
    CHECK(w.sounds == 1);
    CHECK(w.save() == empty);
}

TEST_CASE(
    "a load restores the data twice, ends no wait, checks no condition and tells no observer") {
    World first;
    list_all(first);
    first.a.go(checking, first);
    first.run(2);
    first.number = 1;
    const Json file = first.save();

    World w;
    list_all(w);
    int transitions = 0;
    int restores = 0;
    const Watch watch = w.clock.observe([&](const Transition&) { ++transitions; });
    CHECK(w.saver
              .load(file["machines"], w.names(),
                    [&] {
                        w.restore(file["data"]);
                        ++restores;
                    })
              .empty());
    CHECK(restores == 2);
    CHECK(transitions == 0);
    CHECK(w.sounds == 0);
    CHECK(w.clock.now() == 200ms);
    w.run(1);
    CHECK(w.log == "200: seen");
}

TEST_CASE("guards call nothing in a replay, and those that are live are then switched on") {
    std::string lights;
    World w;
    w.saver.states<lit, timer>();
    w.a.go(lit, w, lights);
    w.run(2);
    const auto reload = [&] {
        Names names = w.names();
        names.add("lights", lights);
        const Json doc = w.saver.save(names).doc;
        w.a.stop();
        lights.clear();
        CHECK(w.saver.load(doc, names, [] {}).empty());
        return lights;
    };
    CHECK(reload() == "xAB");
    w.a.push(timer, w);
    CHECK(reload() == "x");
    w.run(10);
    CHECK(lights == "xAB");
}

TEST_CASE("the clock keeps its carry, and machines their ids") {
    const auto sixtieth = std::chrono::duration<double>{1.0 / 60};
    World first;
    list_all(first);
    first.clock.spawn(timer, first).stop();
    first.c = first.clock.spawn(timer, first);
    first.clock.tick(sixtieth);
    World w;
    list_all(w);
    w.load(first.save());
    w.clock.tick(sixtieth);
    w.clock.tick(sixtieth);
    CHECK(w.clock.now() == 50ms);
    CHECK(w.c.id() == 4);
    CHECK(w.clock.spawn(timer, w).id() == 5);
}

TEST_CASE("a machine that the save does not have is stopped, and can start again") {
    World first;
    list_all(first);
    first.run(5);
    World w;
    list_all(w);
    Machine newcomer = w.clock.spawn(timer, w);
    newcomer.set_speed(2);
    w.load(first.save());
    CHECK_FALSE(newcomer.running());
    newcomer.go(timer, w);
    w.run(5);
    CHECK(w.log == "1000: time");
}

TEST_CASE("a state whose history is past the limit starts again") {
    World w{3};
    list_all(w);
    w.a.go(spinning, w);
    w.run(3);
    w.save();
    CHECK_THAT(w.problem_list(), Catch::Matchers::Equals(""));
    w.run(1);
    const Json file = w.save();
    CHECK(w.problem_list() == "too_long in spinning");
    w.load(file);
    CHECK(w.problem_list() == "too_long in spinning");
    w.run(1);
    CHECK(w.log == "400: again");
    w.save();
    CHECK_THAT(w.problem_list(), Catch::Matchers::Equals(""));
}

TEST_CASE("a checkpoint keeps an hour's history as small as a second's") {
    World w;
    list_all(w);
    w.a.go(lapping, w);
    w.run(10);
    const std::size_t memory = w.clock.peak_memory();
    const Json history = w.save()["machines"]["machines"][0]["frame"]["history"];
    w.run(36'000);
    CHECK(w.clock.peak_memory() == memory);
    CHECK(w.save()["machines"]["machines"][0]["frame"]["history"] == history);
}

TEST_CASE("a caught exception spoils a history until its checkpoint comes round") {
    World w;
    list_all(w);
    w.a.go(catching, w);
    w.run(2);
    w.save();
    CHECK(w.problem_list() == "unsaveable_past in catching");
    w.run(1);
    w.save();
    CHECK_THAT(w.problem_list(), Catch::Matchers::Equals(""));
}

TEST_CASE("a past with an unlisted type or an unnamed pointer is reported, and starts again") {
    World w;
    list_all(w);
    w.a.go(meeting_unlisted, w);
    w.b.go(pointing, w);
    w.run(3);
    const Json file = w.save();
    REQUIRE(w.problem_list() == "unsaveable_past in meeting_unlisted, unsaveable_past in pointing");
    CHECK(contains(w.problems[0].text, "Unlisted>() before any state runs"));
    CHECK(contains(w.problems[1].text, "names.add<int>(key, object)"));
    w.load(file);
    CHECK(w.problem_list() == "unsaveable_past in meeting_unlisted, unsaveable_past in pointing");
    w.run(1);
    CHECK(w.a.time_in_state() == 100ms);
    CHECK(w.b.time_in_state() == 100ms);
}

TEST_CASE("a save is refused for what no load could make, and the error names the fix") {
    CHECK(contains(refusal_of([](World& w) { w.a.go(passing_on, w, w.number); }),
                   "which is not listed. Add saves.states<saving::passing_on>()"));
    CHECK(contains(refusal_of([](World& w) { w.a.go([]() -> State { co_await 1s; }); }),
                   "which cannot be listed. Make it a function"));
    CHECK(contains(refusal_of([](World& w) { w.a.go(referring, w, w.number); }),
                   "a int that has no name. Add it with names.add<int>(key, object)"));
    CHECK(
        contains(refusal_of([](World& w) { w.a.go(taking, w, Unlisted{}); }), "add saves.types<"));
    CHECK(contains(refusal_of([](World& w) { w.a.go(lending, w), w.run(1); }),
                   "Make that local a Saved<int>"));

    World w;
    list_all(w);
    {
        const Machine nameless = w.clock.spawn("nameless", timer, w);
        CHECK(contains(error_of([&] { w.save(); }),
                       "the Machine 'nameless' has no name in the save"));
    }
    {
        TimeGroup nameless{w.clock};
        nameless.add(w.a);
        CHECK(contains(error_of([&] { w.save(); }), "is in a TimeGroup that has no name"));
    }
    {
        Signal<> nameless{w.clock, "alarm"};
        nameless.send();
        CHECK(contains(error_of([&] { w.save(); }),
                       "an event is queued or kept on a Signal ('alarm')"));
    }
    w.a.go(saving_inside, w);
    w.run(1);
    CHECK(contains(w.log, "Call it from the game loop, between ticks"));
}

TEST_CASE("a load is refused for an unknown object, a newer format, damage or excess") {
    World w;
    list_all(w);
    w.a.go(timer, w);
    w.run(3);
    const Json before = w.save();
    const auto refusal = [&](const auto& damage) {
        Json file = before;
        damage(file["machines"]);
        std::string error = error_of([&] { w.load(file); });
        CHECK(w.save() == before);
        return error;
    };
    CHECK(contains(refusal([](Json& doc) { doc["objects"][0]["name"] = "pad"; }),
                   "the Input 'pad', which has no name in this game"));
    CHECK(contains(
        refusal([](Json& doc) { doc["machines"][0]["frame"]["arguments"][0]["name"] = "x"; }),
        "World 'x', which has no name in this game"));
    CHECK(contains(refusal([](Json& doc) { doc["version"] = 3; }), "format version 3"));
    CHECK(contains(refusal([](Json& doc) { doc = "text"; }), "not a costate save"));
    CHECK(contains(refusal([](Json& doc) { doc.erase("events"); }), "\"events\" is missing"));
    CHECK(contains(refusal([](Json& doc) { doc["now"] = -1; }), "\"now\" is not a whole number"));
    CHECK(contains(refusal([](Json& doc) {
                       doc["x"] = Json::parse(std::string(256, '[') + std::string(256, ']'));
                   }),
                   "nests more than 256 levels deep"));
    CHECK(contains(refusal([](Json& doc) { doc["machines"] = Json::array_t(1'000'001); }),
                   "more than 1000000 items"));
}

TEST_CASE("a Saves comes before any state, a scheduler has one, and each name is given once") {
    World w;
    CHECK(contains(error_of([&] { const Saves second{w.clock, Saves::by_hand}; }),
                   "has a Saves already"));
    Scheduler late;
    const Machine running = late.spawn(timer, w);
    CHECK(contains(error_of([&] { const Saves saves{late, Saves::by_hand}; }),
                   "Make the Saves before any state"));

    w.saver.state<timer>("one");
    CHECK(contains(error_of([&] { w.saver.state<leaving>("one"); }),
                   "two states are listed as 'one'"));
    Names names = w.names();
    CHECK(contains(error_of([&] { names.add("a", w.clock), names.add("a", late); }),
                   "for two objects"));
    CHECK(contains(error_of([&] { names.add("z", w.a); }), "as both 'a' and 'z'"));
}

State walking(int& steps) {
    for (Saved<int> lap = 0;; ++*lap) {
        checkpoint();
        co_await 100ms;
        steps = *lap;
    }
}

TEST_CASE("a rewind takes histories back, and a snapshot from before a load is refused") {
    Scheduler scheduler;
    Saves saves{scheduler, Saves::by_hand};
    saves.states<walking>();
    Rewind rewind{scheduler, Rewind::unchecked};
    int& steps = rewind.make<int>();
    Names names;
    names.add("steps", steps);
    scheduler.spawn(walking, steps).detach();
    scheduler.tick(250ms);
    const Snapshot early = rewind.snapshot();
    const Json doc = saves.save(names).doc;
    scheduler.tick(1s);
    rewind.restore(early);
    CHECK(saves.save(names).doc == doc);

    CHECK(saves.load(doc, names, [] {}).empty());
    CHECK(contains(error_of([&] { rewind.restore(early); }), "from before a save was loaded"));
    const Snapshot loaded = rewind.snapshot();
    scheduler.tick(1s);
    rewind.restore(loaded);
    scheduler.tick(50ms);
    CHECK(steps == 2);
}

TEST_CASE("without a Saves the marks do nothing") {
    Scheduler scheduler;
    int steps = 0;
    const Machine machine = scheduler.spawn(walking, steps);
    scheduler.tick(500ms);
    CHECK(steps == 4);
    CHECK_FALSE(replaying());
}

} // namespace
} // namespace saving
