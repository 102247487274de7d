// The saves in version1/ were written by release 1.1 from the games in this file, built with g++ 12
// and with clang 19 on x86-64. Every later release, compiler and platform must open them, so
// neither they nor the lines of these states may change.

#include "world.hpp"

#include <limits>
#include <vector>

namespace saving {
namespace {

State reward(World& world, int coins) {
    co_await world.bell;
    world.number += coins;
    co_await 1s;
    world.note("paid {}", coins);
}

State fuse(World& world) {
    co_await 2s;
    world.note("boom");
}

State guard(World& world) {
    const auto woken = on_exit([&] { world.note("guard leaves"); });
    co_await fuse(world);
}

void start_quest(World& w) {
    w.saver.states<reward, fuse, guard>();
    w.a.go(reward, w, 10);
    w.b.go(guard, w);
    w.c = w.clock.spawn("c", fuse, w);
    w.script = {{2, [&] { w.bell.send(); }}};
}

// Compilers differ in which line of a long signature or a long wait they give.
State archer(World& world, std::string a_name_long_enough_to_break_the_signature_over_lines,
             std::optional<Duration> rest, double range, std::int64_t large, Key key) {
    Saved<int> arrows = 3;
    for (;;) {
        checkpoint();
        const Permit turn = co_await world.tokens.acquire();
        const Stopwatch drawn = co_await stopwatch();
        co_await race(world.input.sequence({Key::down, Key::attack}, 900ms),
                      world.health.until([](int left) { return left <= 0; }),
                      over(*rest, [](float /*progress*/) {}));
        world.note("{} {} {} {} {} {}", a_name_long_enough_to_break_the_signature_over_lines,
                   --*arrows, drawn.elapsed() / 1ms, range, large, static_cast<int>(key));
    }
}

State porter(World& world, Mailbox<int>& parcels, int& carried) {
    const int weight = co_await parcels;
    co_await frames(weight);
    world.note("carried {}", carried + weight);
}

State captain(World& world, State orders) {
    Saved<int> carried = world.health.get();
    Mailbox<int> parcels{world.clock};
    const Machine minion = world.clock.spawn("porter", porter, world, parcels, *carried);
    parcels.send(8);
    Resumable body{std::move(orders)};
    co_await race(body, 200ms);
    const auto [letter, damage] = co_await all(world.letters, world.hit);
    world.note("{} {}", letter, damage);
    co_await body;
}

void start_battle(World& w) {
    w.saver.states<archer, porter, captain, fuse, reward>();
    w.enemies.add(w.a);
    w.enemies.set_speed(0.5);
    w.a.go(archer, w, "bowman", 400ms, std::numeric_limits<double>::infinity(),
           std::int64_t{-5'000'000'000}, Key::attack);
    w.b.go(captain(w, fuse(w)));
    w.c = w.clock.spawn("c", fuse, w);
    w.clock.spawn("loose", reward, w, 1).detach();
    w.script = {
        {3, [&] { w.input.press(Key::down), w.letters.send("first"), w.letters.send("\xff"); }},
        {4, [&] { w.c.push(reward, w, 2), w.hold = w.c.hold(); }},
        {6, [&] { w.input.press(Key::attack), w.hold = {}; }},
        {7, [&] { w.bell.send(); }}};
}

std::unique_ptr<World> play_battle() {
    auto world = make_world(start_battle);
    world->run(5);
    world->hit.send(4);
    world->health.set(7);
    world->input.release(Key::down);
    return world;
}

Json save_quest() {
    const auto world = make_world(start_quest);
    world->run(7);
    return world->save();
}

/// Compilers count lines in different ways, and version 1 has nothing to tell a patch by.
Json without_lines(Json json) {
    if (json.is_object()) {
        for (const char* key : {"line", "last_lines", "code", "place", "digest"}) {
            if (!json.value(key, Json{}).is_object())
                json.erase(key);
        }
    }
    if (json.is_structured()) {
        for (Json& item : json)
            item = without_lines(item);
    }
    return json;
}

TEST_CASE("a save of version 1 opens, and the play goes on") {
    const std::string compiler = GENERATE("gcc", "clang");
    const auto quest = make_world(start_quest);
    quest->load(read_version1("quest", compiler));
    CHECK_THAT(quest->problem_list(), Catch::Matchers::Equals(""));
    quest->run(13);
    CHECK(quest->log == "1100: paid 10; 2000: boom; 2000: guard leaves; 2000: boom");
    CHECK(quest->number == 10);

    const auto battle = make_world(start_battle);
    battle->load(read_version1("battle", compiler));
    CHECK_THAT(battle->problem_list(), Catch::Matchers::Equals(""));
    battle->run(30);
    CHECK(battle->log == "500: first 4; 500: bowman 2 250 inf -5000000000 1; 800: carried 18; "
                         "1300: bowman 1 400 inf -5000000000 1; 1600: paid 2; 1600: paid 1; "
                         "2100: bowman 0 400 inf -5000000000 1; 2300: boom; "
                         "2900: bowman -1 400 inf -5000000000 1; 3300: boom");
    const auto unsaved = play_battle();
    unsaved->run(30);
    CHECK(unsaved->log == battle->log);
}

TEST_CASE("a save of version 1 opens in a game with fields, and is saved again at any tick") {
    const std::string compiler = GENERATE("gcc", "clang");
    for (const auto& [name, start] :
         {std::pair{"quest", &start_quest}, {"battle", &start_battle}}) {
        const Json file = read_version1(name, compiler);
        const auto by_hand = make_world(start);
        by_hand->load(file);
        by_hand->run(30);

        World world{World::WithFields{}};
        start(world);
        CHECK(contains(error_of([&] { world.saver.load(file.at("machines")); }),
                       "Call load(doc, names, restore)"));
        world.load(file);
        CHECK_THAT(world.problem_list(), Catch::Matchers::Equals(""));
        CHECK(world.saver.save().doc.at("version") == 2);
        for (int tick = 0; tick < 30; ++tick) {
            world.saver.load(world.saver.save().doc);
            world.run(1);
        }
        CHECK(world.log == by_hand->log);
        CHECK(world.number == by_hand->number);
    }
}

TEST_CASE("a long wait on another line is reported, unless the compiler gave its other end") {
    const bool is_other_compiler = GENERATE(false, true);
    Json save = play_battle()->save();
    Json& doc = save.at("machines");
    Json& long_wait = doc.at("machines").at(0).at("frame").at("history").back();
    REQUIRE(long_wait.at("wait") == "race(sequence,property,over)");
    long_wait["line"] = long_wait.at("line").get<int>() + 2;
    if (is_other_compiler)
        doc["last_lines"] = !doc.value("last_lines", false);

    const auto battle = make_world(start_battle);
    battle->load(save);
    CHECK(battle->problem_list() == (is_other_compiler ? "" : "other_line in archer"));
}

TEST_CASE("every compiler and platform writes the same save, but for its lines") {
    const std::string compiler = GENERATE("gcc", "clang");
    const auto difference = [&](const char* game, const Json& written) {
        Json old = read_version1(game, compiler);
        old["machines"]["version"] = 2;
        return Json::diff(without_lines(old), without_lines(written));
    };
    CHECK(difference("quest", save_quest()) == Json::array());
    CHECK(difference("battle", play_battle()->save()) == Json::array());
}

} // namespace
} // namespace saving
