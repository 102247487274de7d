#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/testing.hpp>

#include <sstream>

using namespace costate;
using namespace costate::testkit;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

enum class Action { open };

State ajar(Input<Action>& input);

State shut(Input<Action>& input) {
    co_await input.pressed(Action::open);
    co_yield ajar(input);
}

State ajar(Input<Action>& input) {
    co_await input.until_up(Action::open);
    co_await 2s;
    co_yield shut(input);
}

State counting(int& count) {
    co_await each_frame([&](float) { ++count; });
}

} // namespace

TEST_CASE("a simulation feeds input on time and notes the states entered, at any rate") {
    const int rate = GENERATE(30, 60, 144);
    Scheduler scheduler;
    Input<Action> input{scheduler};
    Simulation simulation{scheduler, static_cast<double>(rate)};
    const Machine door = scheduler.spawn("door", shut, input);
    int ticks = 0;
    const Machine clock = scheduler.spawn(counting(ticks));

    simulation.tap(4s, input, Action::open);
    simulation.press(500ms, input, Action::open);
    simulation.release(1s, input, Action::open);
    CHECK(simulation.run_for(5s) == 5 * rate);
    CHECK(ticks == 5 * rate);
    CHECK(simulation.run_until([&] { return door.is_in("shut"); }) == rate);
    CHECK(simulation.entered("door") ==
          Timeline{{0s, "shut"}, {0.5s, "ajar"}, {3s, "shut"}, {4s, "ajar"}, {6s, "shut"}});
    CHECK(simulation.entered().size() == 6);
}

TEST_CASE("entries differ by name, or by more than a microsecond") {
    CHECK(Entered{1s, "a"} == Entered{1s + 1us, "a"});
    CHECK(Entered{1s, "a"} != Entered{1s + 1001ns, "a"});
    CHECK(Entered{1s, "a"} != Entered{1s, "b"});
    std::ostringstream text;
    text << Entered{1250ms, "fuse"};
    CHECK(text.str() == "fuse at 1.25 s");
}

TEST_CASE("run_until shows the live tree when it gives up") {
    Scheduler scheduler;
    Input<Action> input{scheduler};
    Simulation simulation{scheduler};
    const Machine door = scheduler.spawn("door", shut, input);
    CHECK_THROWS_WITH(simulation.run_until([] { return false; }, 2s),
                      ContainsSubstring("run_until gave up after 120 ticks") &&
                          ContainsSubstring("door\n  shut at ") &&
                          ContainsSubstring("pressed action 0"));
    CHECK(scheduler.now() == 2s);
}

TEST_CASE("a simulation refuses a bad rate or time") {
    Scheduler scheduler;
    CHECK_THROWS_WITH(Simulation(scheduler, 0), ContainsSubstring("Pass ticks per second"));
    Simulation simulation{scheduler};
    CHECK_THROWS_WITH(simulation.run_for(-1s), ContainsSubstring("a time that is negative"));
    CHECK(simulation.run_for(0s) == 0);
}

TEST_CASE("a sync test finds the first tick that depends on data outside the arena") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    int& count = rewind.make<int>(0);
    scheduler.spawn(counting, count).detach();
    int outside = 0;
    int leak_from = 1000;
    const auto step = [&](int tick) {
        outside += tick >= leak_from ? 1 : 0;
        scheduler.tick(10ms);
    };
    const auto checksum = [&] { return static_cast<unsigned>(count * 100 + outside); };

    CHECK(!sync_test(rewind, 20, step, checksum));
    CHECK(count == 20);

    leak_from = 1;
    const std::optional<Desync> desync = sync_test(rewind, 20, step, checksum);
    REQUIRE(desync);
    CHECK(desync->tick == 1);
    CHECK(desync->first_checksum == 2101);
    CHECK(desync->second_checksum == 2102);
    CHECK_THROWS_WITH(sync_test(rewind, 1, step, checksum, 0), ContainsSubstring("Pass 1 tick"));
}
