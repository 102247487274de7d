// The host and its plugin each link a static costate.

#include "host.hpp"

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

#define CHECK_REFUSED(call)                                                                        \
    CHECK_THROWS_WITH(call, ContainsSubstring("two copies of costate") &&                          \
                                ContainsSubstring("BUILD_SHARED_LIBS=ON"))

State idle() {
    co_await never();
}

State yielding(const Plugin& plugin) {
    co_yield plugin->enemy();
}

State leaving(const Plugin& plugin) {
    co_await on(1s, plugin->enemy);
}

State awaiting_state(const Plugin& plugin) {
    co_await plugin->enemy();
}

State awaiting_task(const Plugin& plugin) {
    co_await plugin->errand();
}

} // namespace

TEST_CASE_METHOD(Host, "the host cannot start a state of another copy") {
    Machine machine = scheduler.spawn(idle);
    CHECK_THROWS_AS(scheduler.spawn(plugin->enemy()), Error);
    CHECK_REFUSED(scheduler.spawn(plugin->enemy()));
    CHECK_REFUSED(scheduler.spawn(plugin->enemy));
    CHECK_REFUSED(machine.go(plugin->enemy()));
    CHECK_REFUSED(machine.push(plugin->enemy()));
    CHECK_REFUSED(Resumable{plugin->enemy()});
    CHECK(machine.state() == "idle");
}

TEST_CASE_METHOD(Host, "a machine that reaches a state or task of another copy fails") {
    const auto state = GENERATE(&yielding, &leaving, &awaiting_state, &awaiting_task);
    const Machine machine = scheduler.spawn(state, plugin);
    scheduler.tick(1s);
    CHECK_FALSE(machine.running());
    REQUIRE(faults.size() == 1);
    CHECK_THAT(faults[0], ContainsSubstring("two copies of costate") &&
                              ContainsSubstring("BUILD_SHARED_LIBS=ON"));
}

TEST_CASE_METHOD(Host, "another copy cannot call into the host's scheduler") {
    Machine machine = scheduler.spawn(idle);
    CHECK_REFUSED(plugin->spawn(scheduler));
    CHECK_REFUSED(plugin->go(machine));
    CHECK_REFUSED(plugin->tick(scheduler));
    CHECK_REFUSED(plugin->defer(scheduler));
    CHECK_REFUSED(plugin->rewind(scheduler));
    CHECK(machine.state() == "idle");
    CHECK(scheduler.now() == 0s);
}
