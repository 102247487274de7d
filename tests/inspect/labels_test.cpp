#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>
#include <costate/sync.hpp>
#include <costate/time_group.hpp>

#include <optional>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

// The lines of these states are in the expected texts.
#line 100 "guard.cpp"
namespace castle {
namespace {

State rest() {
    co_await never();
}

State lunge() {
    co_await over("lunge", 1s, [](float) {});
    co_yield rest();
}

State patrol(const bool& seen) {
    auto steer = each_frame("steer", [](float) {});
    auto attack = on(until("sees player", [&] { return seen; }), lunge());
    co_await race(std::move(steer), std::move(attack), on(never(), exit_to(rest())), on(1h, rest));
}

State watch(const bool& seen) {
    co_await until("sees player", [&] { return seen; });
    co_yield rest();
}

template <class T>
struct Tower {
    State man(const T& /*sentry*/) const { co_await never(); }
    State relieve() const {
        return [](const Tower&) -> State { co_await never(); }(*this);
    }
};

} // namespace
} // namespace castle
#line 52 "labels_test.cpp"

namespace {

using Texts = std::vector<std::string>;

/// The cause and label of each transition that leaves a state.
Texts causes_in(const Trace& trace) {
    Texts causes;
    for (const Transition& transition : trace.transitions()) {
        if (!transition.from.empty())
            causes.push_back(fmt::format("{}/{}", transition.cause, transition.label));
    }
    return causes;
}

} // namespace

TEST_CASE("a transition has the label of the wait that ended, and the cause that it had without") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    bool seen = false;
    const Machine racing = scheduler.spawn(castle::patrol(seen));
    const Machine plain = scheduler.spawn(castle::watch(seen));
    seen = true;
    scheduler.tick(2s);
    const Machine at_once = scheduler.spawn(castle::watch(seen));
    CHECK(to_string(trace) == R"(0.000 patrol: -> patrol
0.000 watch: -> watch
0.000 patrol: patrol -> lunge (until "sees player", guard.cpp:115)
0.000 watch: watch -> rest (until "sees player", guard.cpp:120)
1.000 patrol: lunge -> rest (over 1 s "lunge", guard.cpp:109)
2.000 watch: -> watch
2.000 watch: watch -> rest (until "sees player", guard.cpp:120))");
    CHECK(causes_in(trace) ==
          Texts{"until/sees player", "until/sees player", "over/lunge", "until/sees player"});
}

TEST_CASE("labelled waits act as those with no label, through a pause and a push") {
    Scheduler scheduler;
    std::vector<float> steps;
    std::vector<float> progress;
    const std::string too_big_for_a_poll = "text";
    const auto enough = [&steps, too_big_for_a_poll] {
        return steps.size() == too_big_for_a_poll.size();
    };
    Machine machine = scheduler.spawn([&]() -> State {
        co_await race(each_frame("count", [&](float dt) { steps.push_back(dt); }),
                      all(over("fade", 1s, [&](float part) { progress.push_back(part); }),
                          until("enough", enough)));
    });
    scheduler.tick(250ms);
    machine.pause();
    scheduler.tick(1s);
    machine.resume();
    machine.push([]() -> State { co_await 1s; });
    scheduler.tick(1s);
    scheduler.tick(250ms);
    scheduler.tick(250ms);
    scheduler.tick(250ms);
    scheduler.tick(250ms);
    CHECK(steps == std::vector(4, 0.25F));
    // The tick that thaws the tween ends with a call too.
    CHECK(progress == std::vector{0.0F, 0.25F, 0.25F, 0.5F, 0.75F, 1.0F});
    CHECK_FALSE(machine.running());
}

TEST_CASE("a wait with no label has no room for one") {
    const auto always = [] { return true; };
    STATIC_REQUIRE(sizeof(until(always)) == sizeof(detail::Wait) + sizeof(detail::Poll));
    STATIC_REQUIRE(sizeof(detail::Wait) == sizeof(void*) + 8);
}

TEST_CASE("a transition has the name of what was awaited, even if that ends with the state") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const auto name = [](const char* kind) { return fmt::format("the name of a {}", kind); };
    scheduler
        .spawn([&]() -> State {
            Signal<> signal{scheduler, name("signal")};
            signal.send();
            co_await signal;
            co_yield castle::rest();
        })
        .detach();
    scheduler
        .spawn([&]() -> State {
            Mailbox<int> mailbox{scheduler, name("mailbox")};
            mailbox.send(1);
            co_await on(mailbox, castle::rest);
        })
        .detach();
    scheduler
        .spawn([&]() -> State {
            Semaphore semaphore{scheduler, 1, name("semaphore")};
            const Permit permit = co_await semaphore.acquire();
        })
        .detach();
    scheduler
        .spawn([&]() -> State {
            Property<int> property{scheduler, 0, name("property")};
            co_await property.until_equal(0);
        })
        .detach();
    scheduler
        .spawn([&]() -> State {
            co_await until("not the last wait", [] { return true; });
            co_await 1s;
        })
        .detach();
    scheduler.tick(1s);
    CHECK(causes_in(trace) ==
          Texts{"mailbox/the name of a mailbox", "acquire/the name of a semaphore",
                "until_equal/the name of a property", "signal/the name of a signal", "after/"});
}

TEST_CASE("is_in takes a qualified name or its tail") {
    Scheduler scheduler;
    const castle::Tower<std::pair<int, char>> tower;
    const std::pair<int, char> sentry;
    const Machine machine = scheduler.spawn(tower.man(sentry));
    for (const char* name : {"man", "Tower::man", "castle::Tower::man", "::castle::Tower::man"})
        CHECK(machine.is_in(name));
    for (const char* name :
         {"", "::", "an", "Tower", "Tower::", "ower::man", "castle::man", "::man", "::Tower::man",
          "Towerman", "Tower:man", "a::castle::Tower::man"})
        CHECK_FALSE(machine.is_in(name));
    CHECK(machine.state() == "man");

    const Machine lambda = scheduler.spawn(tower.relieve());
    CHECK(lambda.is_in("lambda"));
    CHECK(lambda.is_in("::castle::Tower::relieve::lambda"));
    CHECK_FALSE(lambda.is_in("relieve"));
}

TEST_CASE("a timeline has an event for each transition, with the qualified names of its states") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const bool seen = true;
    Machine machine = scheduler.spawn(castle::watch(seen));
    const castle::Tower<bool> tower;
    machine.go(tower.man(seen));
    const std::string json = to_chrome_trace(trace);
    CHECK_THAT(json, ContainsSubstring(R"("from_qualified":"","to_qualified":"castle::watch",)"));
    CHECK_THAT(json,
               ContainsSubstring(
                   R"("name":"watch -> rest","ts":0.000,"args":{"from_qualified":"castle::watch",)"
                   R"("to_qualified":"castle::rest","parent_qualified":"","cause":"until",)"
                   R"("label":"sees player","file":"guard.cpp","line":120,"finished":false}})"));
    CHECK_THAT(json, ContainsSubstring(R"("to_qualified":"castle::Tower::man",)"));
}
