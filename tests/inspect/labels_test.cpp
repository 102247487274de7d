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

TEST_CASE("the live tree shows labels with their own lines, and where each on leads") {
    Scheduler scheduler;
    bool seen = false;
    const Machine machine = scheduler.spawn(castle::patrol(seen));
    CHECK(to_string(machine) == R"(patrol
  patrol at guard.cpp:115, for 0.000 s
    race
      each_frame "steer" at guard.cpp:113
      on -> lunge
        until "sees player" at guard.cpp:114
      on -> exit_to rest
        never
      on
        after 3600 s, 3600.000 s left)");
    seen = true;
    scheduler.tick(250ms);
    CHECK(to_string(machine).ends_with(R"(over 1 s "lunge" at guard.cpp:108, 0.750 s left)"));
}

TEST_CASE("the live tree shows names, and the sources that have been destroyed") {
    enum class Key { use };
    struct Sources {
        explicit Sources(Scheduler& scheduler)
            : input(scheduler), bell(scheduler, "bell"), orders(scheduler, "orders"),
              turns(scheduler, 0, "turns"), health(scheduler, 3, "health") {}

        Input<Key> input;
        Signal<> bell;
        Mailbox<int> orders;
        Semaphore turns;
        Property<int> health;
    };
    Scheduler scheduler;
    std::optional<Sources> first{std::in_place, scheduler};
    Machine machine = scheduler.spawn([&]() -> State {
        co_await all(first->input.pressed(Key::use), first->bell, first->orders,
                     first->turns.acquire(),
                     first->health.until([](int left) { return left == 0; }));
    });
    TimeGroup world{scheduler, "world"};
    TimeGroup enemies{scheduler, world, std::string{"enemies"}};
    enemies.add(machine);

    std::optional<Sources> moved = std::move(first);
    first.reset();
    const std::string before = to_string(machine);
    CHECK(before.starts_with("lambda (group \"enemies\")\n"));
    CHECK(before.ends_with(R"(
      pressed action 0
      signal "bell"
      mailbox "orders"
      acquire "turns"
      until property "health")"));

    moved.reset();
    enemies = TimeGroup{scheduler};
    const std::string after = to_string(machine);
    CHECK(after.starts_with("lambda (group \"world\")\n"));
    CHECK(after.ends_with(R"text(
      pressed action 0 (source destroyed)
      signal "bell" (source destroyed)
      mailbox "orders" (source destroyed)
      acquire "turns" (source destroyed)
      until property "health" (source destroyed))text"));
}

TEST_CASE("a rewind brings back a source with its name") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& bell = rewind.make<std::optional<Signal<>>>(std::in_place, scheduler, "bell");
    auto& machine = rewind.make<Machine>();
    machine = scheduler.spawn([](Signal<>& signal) -> State { co_await signal; }, *bell);
    const Snapshot before = rewind.snapshot();
    bell.reset();
    CHECK(inspect(machine).tree.back().source_destroyed);
    machine.stop();
    bell.emplace(scheduler, "gong");
    rewind.restore(before);
    CHECK(to_string(machine).ends_with("\n    signal \"bell\""));
}

#line 200 "knight.cpp"
namespace {

namespace air {
State idle() {
    co_await never();
}
} // namespace air

namespace ground {
State idle() {
    co_await 1s;
    co_yield air::idle();
}

State idle(Duration length) {
    co_await length;
    co_yield idle();
}
} // namespace ground

State stagger() {
    co_await 1s;
}

State get_up() {
    co_await 1s;
}

State fight(Signal<int>& hit) {
    Resumable body{air::idle()};
    for (;;) {
        const int force = std::get<1>(co_await race(body, hit));
        co_await stagger();
        if (force == 2)
            co_await get_up();
        if (force == 3)
            co_return;
    }
}

State hold_on(Resumable& body) {
    co_await race(body, 1s);
    co_await never();
}

State rest() {
    co_await never();
}

State awkward() {
    co_await until("say \"hi\" \\N\n[a] {b} <c> &; 草 direction TB", [] { return true; });
}

} // namespace
#line 400 "labels_test.cpp"

TEST_CASE("a frozen child is under the state that has its Resumable, or else at the top") {
    Scheduler scheduler;
    Signal<int> hit{scheduler};
    const Machine owner = scheduler.spawn(fight(hit));
    Resumable kept_outside{air::idle()};
    const Machine borrower = scheduler.spawn(hold_on(kept_outside));
    scheduler.tick(1s);
    hit.send(1);
    scheduler.tick(0s);
    CHECK(to_string(owner) == R"(fight
  fight at knight.cpp:232, for 1.000 s
    stagger at knight.cpp:221, for 0.000 s
      after 1 s, 1.000 s left
    idle at knight.cpp:204, for 1.000 s (frozen)
      never)");
    CHECK(to_string(borrower) == R"(hold_on
  hold_on at knight.cpp:242, for 1.000 s
    never
  idle at knight.cpp:204, for 1.000 s (frozen)
    never)");
}

TEST_CASE("states of one name are different boxes, with enough of their names to tell them apart") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const Machine knight = scheduler.spawn("knight", ground::idle());
    const Machine bird = scheduler.spawn("bird", air::idle());
    CHECK(knight.is_in("ground::idle"));
    CHECK_FALSE(knight.is_in("air::idle"));
    scheduler.tick(1s);
    CHECK(trace.transitions().back().from == "idle");
    CHECK(trace.transitions().back().to == "idle");
    CHECK(to_mermaid(trace) == R"(stateDiagram-v2
    state "knight" as s0 {
        state "ground#58;#58;idle" as s1
        state "air#58;#58;idle" as s4
        [*] --> s1
        s1 --> s4 : after 1 s, line 211 (1x)
    }
    state "bird" as s2 {
        state "idle" as s3
        [*] --> s3
    }
)");

    const Machine overloaded = scheduler.spawn("squire", ground::idle(1s));
    scheduler.tick(1s);
    // Compilers disagree on whether a function's line is its first or its last.
    CHECK_THAT(to_dot(trace), ContainsSubstring(R"(s6 [label="idle (knight.cpp:21)") &&
                                  ContainsSubstring(R"(s7 [label="idle (knight.cpp:2)") &&
                                  ContainsSubstring("s6 -> s7 "));

    Machine global = scheduler.spawn("page", castle::rest());
    global.go(rest());
    CHECK_THAT(to_dot(trace), ContainsSubstring(R"(s9 [label="castle::rest"])") &&
                                  ContainsSubstring(R"(s10 [label="rest"])"));
}

TEST_CASE("a diagram shows a push and the way back") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    Machine machine = scheduler.spawn("knight", air::idle());
    machine.push(stagger());
    machine.push(get_up());
    scheduler.tick(2s);
    CHECK(to_mermaid(trace) == R"(stateDiagram-v2
    state "knight" as s0 {
        state "idle" as s1
        state "stagger" as s2
        state "get_up" as s3
        [*] --> s1
        s1 --> s2 : push, interrupts (1x)
        s2 --> s3 : push, interrupts (1x)
        s3 --> s2 : after 1 s, line 225, resumes (1x)
        s2 --> s1 : after 1 s, line 221, resumes (1x)
    }
)");
    CHECK_THAT(to_dot(trace),
               ContainsSubstring(R"(s1 -> s2 [label=" push, interrupts (1x) ", style=dashed])"));
}

TEST_CASE("a diagram shows what interrupts a Resumable, and the way back if it was taken") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    Signal<int> hit{scheduler, "hit"};
    const Machine machine = scheduler.spawn("knight", fight(hit));
    for (const int force : {1, 2, 3}) {
        hit.send(force);
        scheduler.tick(5s);
    }
    CHECK(to_mermaid(trace) == R"(stateDiagram-v2
    state "knight" as s0 {
        state "fight" as s1 {
            state "idle" as s2
            state "stagger" as s3
            state "get_up" as s4
            [*] --> s2
            s2 --> s3 : signal hit, interrupts (3x)
            s3 --> s2 : after 1 s, line 221, resumes (1x)
            s3 --> s4 : after 1 s, line 221 (1x)
            s4 --> s2 : after 1 s, line 225, resumes (1x)
            s3 --> [*] : after 1 s, line 221 (1x)
        }
        [*] --> s1
        s1 --> [*] : finished, line 232 (1x)
    }
)");
}

TEST_CASE("names that differ only in a trailing number share an edge") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    for (const char* name : {"door1", "door2", "gate1"}) {
        Mailbox<> opened{scheduler, name};
        opened.send();
        const Machine machine = scheduler.spawn([&]() -> State { co_await opened; });
    }
    CHECK_THAT(to_mermaid(trace),
               Catch::Matchers::Matches("[^:]*: mailbox door, line \\d+ \\(2x\\)[^:]*: mailbox "
                                        "gate1, line \\d+ \\(1x\\)[^:]*"));
}

TEST_CASE("labels stay text in every format") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const Machine machine = scheduler.spawn(awkward());
    CHECK_THAT(
        to_string(trace),
        ContainsSubstring(R"((until "say \"hi\" \\N\n[a] {b} <c> &; 草 direction TB", knight)"));
    CHECK_THAT(
        to_dot(trace),
        ContainsSubstring(R"(" until say \"hi\" \\N\n[a] {b} <c> &amp;; 草 direction TB, line)"));
    CHECK_THAT(to_mermaid(trace),
               ContainsSubstring(": until say #34;hi#34; #92;N#10;#91;a#93; #123;b#125; "
                                 "#60;c#62; #38;#59; 草 direction#32;TB, line"));
    CHECK_THAT(to_chrome_trace(trace),
               ContainsSubstring(
                   R"("label":"say \u0022hi\u0022 \u005cN\u000a[a] {b} <c> &; 草 direction TB",)"));
}
