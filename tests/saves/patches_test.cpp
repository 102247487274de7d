// Patched versions of the quest in format_test.cpp load its save, which another build has written.

#include "world.hpp"

namespace saving {
namespace {

// The same states in another file and another order, with other numbers.
State fuse(World& world) {
    co_await 5s;
    world.note("boom");
}

State guard(World& world) {
    const auto woken = on_exit([&] { world.note("guard leaves"); });
    co_await fuse(world);
}

State reward(World& world, int coins) {
    co_await world.bell;
    world.number += coins;
    co_await 9s;
    world.note("paid {}", coins);
}

State burning(World& world) {
    co_await 2s;
    world.note("bang");
}

State guard_of_burning(World& world) {
    const auto woken = on_exit([&] { world.note("guard leaves"); });
    co_await burning(world);
}

State reward_with_a_comment(World& world, int coins) {
    co_await world.bell;
    // A patch has added this line.
    world.number += coins;
    co_await 1s;
    world.note("paid {}", coins);
}

State reward_after_a_knock(World& world, int coins) {
    co_await world.bell;
    co_await world.bell;
    world.number += coins;
    co_await 1s;
}

State reward_after_a_frame(World& world, int coins) {
    const auto done = on_exit([&] { world.note("reward leaves"); });
    co_await next_frame();
    co_await world.bell;
    world.number += coins;
    co_await 1s;
}

State fuse_after_a_bell(World& world) {
    const auto out = on_exit([&] { world.note("fuse leaves"); });
    co_await race(world.bell, 100ms);
    world.note("boom");
}

State reward_with_a_mark(World& world, int coins) {
    const Saved<int> bonus = world.number;
    co_await world.bell;
    world.number += coins + *bonus;
    co_await 1s;
}

State reward_for_a_name(World& world, std::string name) {
    co_await world.bell;
    world.note("{}", name);
}

State reward_for_nothing(World& world) {
    co_await world.bell;
}

std::string load_quest(World& world) {
    world.load(read_version1("quest", GENERATE("gcc", "clang")));
    return world.problem_list();
}

TEST_CASE("with moved functions and tuned numbers, a running wait keeps its saved length") {
    World w;
    w.saver.states<reward, fuse, guard>();
    CHECK_THAT(load_quest(w), Catch::Matchers::Equals(""));
    w.run(13);
    CHECK(w.log == "1100: paid 10; 2000: boom; 2000: guard leaves; 2000: boom");
    w.c.go(fuse, w);
    w.log.clear();
    w.run(50);
    CHECK(w.log == "7000: boom");
    CHECK(w.number == 10);
}

TEST_CASE("a renamed state loads under its old name, as a child too") {
    World w;
    w.saver.states<reward>();
    w.saver.state<burning>("saving::fuse");
    w.saver.state<guard_of_burning>("saving::guard");
    CHECK_THAT(load_quest(w), Catch::Matchers::Equals(""));
    CHECK(w.c.state() == "burning");
    w.run(13);
    CHECK(w.log == "1100: paid 10; 2000: bang; 2000: guard leaves; 2000: bang");
}

TEST_CASE("a wait on another line goes on, and is reported") {
    World w;
    w.saver.states<fuse, guard>();
    w.saver.state<reward_with_a_comment>("saving::reward");
    CHECK(load_quest(w) == "other_line in reward_with_a_comment");
    CHECK(w.problems[0].machine == "a");
    w.run(4);
    CHECK(w.log == "1100: paid 10");
    CHECK(w.number == 10);
}

TEST_CASE("a state with an inserted wait yields itself as the next tick starts") {
    World w;
    w.saver.states<fuse, guard>();
    w.saver.state<reward_after_a_frame>("saving::reward");
    CHECK(load_quest(w) == "diverged in reward_after_a_frame");
    CHECK(w.problems[0].text.find("awaited next_frame, where the save has signal") !=
          std::string::npos);
    CHECK_THAT(w.log, Catch::Matchers::Equals(""));

    SECTION("at once") {
        w.run(1);
        CHECK(w.log == "700: reward leaves");
        CHECK(w.a.time_in_state() == 100ms);
    }
    SECTION("after another save and load") {
        const Json file = w.save();
        CHECK(w.problem_list() == "diverged in reward_after_a_frame");
        w.load(file);
        CHECK(w.problem_list() == "diverged in reward_after_a_frame");
        w.run(1);
        CHECK(w.log == "700: reward leaves");
    }
}

TEST_CASE("an inserted wait of the same shape does not grant the coins again in silence") {
    World w;
    w.saver.states<fuse, guard>();
    w.saver.state<reward_after_a_knock>("saving::reward");
    CHECK(load_quest(w).ends_with("diverged in reward_after_a_knock"));
    CHECK(w.number == 10);
}

TEST_CASE("only the nearest listed state starts again") {
    World w;
    w.saver.states<reward>();
    w.saver.state<fuse_after_a_bell>("saving::fuse");
    w.saver.state<guard>("saving::guard");
    CHECK(load_quest(w) == "diverged in fuse_after_a_bell, diverged in fuse_after_a_bell");
    w.run(1);
    CHECK(w.log ==
          "700: fuse leaves; 700: fuse leaves; 800: boom; 800: fuse leaves; 800: guard leaves; "
          "800: boom; 800: fuse leaves");
}

TEST_CASE("a Saved local that the save does not have starts its state again") {
    World w;
    w.saver.states<fuse, guard>();
    w.saver.state<reward_with_a_mark>("saving::reward");
    CHECK(load_quest(w) == "diverged in reward_with_a_mark");
}

TEST_CASE("a state that has gone, or has other parameters, is refused, and nothing changes") {
    World w;
    w.saver.states<fuse, guard>();
    w.a.go(fuse, w);
    std::string expected;
    SECTION("gone") {
        expected = "the save has the state 'saving::reward', which is not listed. List it, or if a "
                   "patch has renamed it, add saves.state<new_name>(\"saving::reward\")";
        CHECK(contains(error_of([&] { load_quest(w); }), expected));
    }
    SECTION("another type") {
        w.saver.state<reward_for_a_name>("saving::reward");
        CHECK(contains(error_of([&] { load_quest(w); }),
                       "whose argument 2 is a value that is no std::"));
    }
    SECTION("fewer") {
        w.saver.state<reward_for_nothing>("saving::reward");
        CHECK(contains(error_of([&] { load_quest(w); }),
                       "with 2 arguments, and its function takes 1"));
    }
    w.run(50);
    CHECK(w.log == "5000: boom");
}

} // namespace
} // namespace saving
