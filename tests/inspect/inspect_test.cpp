#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>

#include <optional>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

// The lines of these states are in the expected texts.
#line 100 "hero.cpp"
namespace {

enum class Action { jump, fire };

Task<> aim() {
    co_await over(4s, [](float) {});
}

State walk() {
    co_await 2s;
}

State stand() {
    co_await within(500ms, until([] { return false; }));
    co_yield walk();
}

State shoot() {
    co_await aim();
}

State alive(Input<Action>& input) {
    co_await race(all(stand(), shoot()), on(input.pressed(Action::fire), walk));
}

State stagger() {
    Resumable body{walk()};
    co_await race(body, 500ms);
    co_await all(frames(3), 0s, Duration::max());
}

} // namespace
#line 49 "inspect_test.cpp"

TEST_CASE("the live tree shows each state and task, its line, its waits and the time left") {
    Scheduler scheduler;
    Input<Action> input{scheduler};
    const Machine machine = scheduler.spawn("hero", alive, input);
    scheduler.tick(200ms);
    CHECK(fmt::format("{}", machine) == R"(hero
  alive at hero.cpp:122, for 0.200 s
    race
      all
        stand at hero.cpp:113, for 0.200 s
          within
            until
            after 0.5 s, 0.300 s left
        shoot at hero.cpp:118, for 0.200 s
          task aim at hero.cpp:105, for 0.200 s
            over 4 s, 3.800 s left
      on
        pressed action 1)");

    const Activity timer = inspect(machine).tree.at(6);
    CHECK(timer.kind == Activity::Kind::wait);
    CHECK(timer.depth == 5);
    CHECK(timer.left == 300ms);
    CHECK(timer.length == 500ms);
}

TEST_CASE("the live tree tells a hold from a pause, and counts what it has kept") {
    Scheduler scheduler;
    Signal<> bell{scheduler};
    Machine machine = scheduler.spawn("guard", [&]() -> State { co_await bell; });
    const auto heading = [&] {
        const std::string text = to_string(machine);
        return text.substr(0, text.find('\n'));
    };
    const Hold hold = machine.hold();
    CHECK(heading() == "guard (held)");
    bell.send();
    scheduler.flush();
    CHECK(heading() == "guard (held) (1 event kept)");
    bell.send();
    scheduler.flush();
    machine.push(walk());
    machine.pause();
    CHECK(heading() == "guard (paused) (2 events kept)");
}

TEST_CASE("the live tree shows what is frozen, paused, scaled or over") {
    Scheduler scheduler;
    Machine machine = scheduler.spawn(stagger());
    const Machine finished = scheduler.spawn(walk());
    scheduler.tick(1s);
    scheduler.tick(1s);
    machine.push(walk());
    machine.set_speed(0.5);
    scheduler.tick(1s);
    machine.pause();
    scheduler.tick(1s);
    CHECK(fmt::format("{}", scheduler) == R"(2 machines at 4.000 s
stagger (paused) (speed 0.5)
  walk at hero.cpp:109, for 0.500 s
    after 2 s, 1.500 s left
  stagger at hero.cpp:128, for 2.000 s (frozen)
    all
      frames (2 left)
      after forever
    walk at hero.cpp:109, for 0.500 s
      after 2 s, 1.500 s left
walk (not running))");
    CHECK(fmt::format("{}", Machine{}) == "(empty Machine)");
}

namespace {

enum class Key { left, punch };

std::string_view format_as(Key key) {
    return key == Key::left ? "left" : "punch";
}

} // namespace

TEST_CASE("the live tree names actions that have a format_as") {
    Scheduler scheduler;
    Input<Key> input{scheduler};
    const Machine machine = scheduler.spawn([&]() -> State {
        co_await all(input.released(Key::left), input.sequence({Key::left, Key::punch}, 1s));
    });
    CHECK(to_string(machine).ends_with("\n      released left\n      sequence left, punch"));
}

TEST_CASE("a trace tells of each transition, and outlives its scheduler and machines") {
    std::optional<Scheduler> scheduler{std::in_place};
    const Trace trace{*scheduler};
    Input<Action> input{*scheduler};
    scheduler->spawn("a hero with a long name", alive, input).detach();
    scheduler->tick(3s);
    input.press(Action::fire);
    scheduler->tick(1s);
    scheduler.reset();
    CHECK(fmt::format("{}", trace) == R"(0.000 a hero with a long name: -> alive
0.000 a hero with a long name in alive: -> stand
0.000 a hero with a long name in alive: -> shoot
0.500 a hero with a long name in alive: stand -> walk (after 0.5 s, hero.cpp:114)
2.500 a hero with a long name in alive: walk -> (finished) (after 2 s, hero.cpp:109)
3.000 a hero with a long name in alive: shoot -> (ended) (pressed, hero.cpp:118)
3.000 a hero with a long name: alive -> walk (pressed, hero.cpp:122)
4.000 a hero with a long name: walk -> (ended) (stop, hero.cpp:109))");
}

TEST_CASE("a full trace keeps the latest transitions") {
    Scheduler scheduler;
    Trace trace{scheduler, 3};
    for (const char* name : {"first", "second", "third"})
        scheduler.spawn(name, walk).stop();
    REQUIRE(trace.transitions().size() == 3);
    CHECK(trace.transitions()[0].machine == "second");
    CHECK(trace.transitions()[0].from == "walk");
    CHECK(trace.transitions()[1].machine == "third");
    trace.clear();
    CHECK(to_string(trace).empty());
    CHECK(to_mermaid(trace) == "stateDiagram-v2\n");
}

TEST_CASE("a diagram nests states, splits regions, counts edges and merges numbered machines") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    Input<Action> input{scheduler};
    const Machine one = scheduler.spawn("hero1", alive, input);
    const Machine two = scheduler.spawn("hero2", alive, input);
    scheduler.tick(3s);
    input.press(Action::fire);
    scheduler.tick(1s);
    CHECK(to_mermaid(trace) == R"(stateDiagram-v2
    state "hero" as s0 {
        state "alive" as s1 {
            state "stand" as s2
            state "walk" as s4
            [*] --> s2
            s2 --> s4 : after 0.5 s, line 114 (2x)
            s4 --> [*] : after 2 s, line 109 (2x)
            --
            state "shoot" as s3
            [*] --> s3
        }
        state "walk" as s5
        [*] --> s1
        s1 --> s5 : pressed, line 122 (2x)
    }
)");
    CHECK_THAT(to_dot(trace), Catch::Matchers::ContainsSubstring(
                                  R"(s1 -> s5 [label=" pressed, line 122 (2x) "])"));
}

TEST_CASE("names stay text in Mermaid") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const Machine machine = scheduler.spawn("\"[草]\"\n_x direction TB", walk);
    CHECK_THAT(to_mermaid(trace), Catch::Matchers::ContainsSubstring(
                                      R"(state "#34;#91;草#93;#34;#10;_x direction#32;TB" as s0)"));
}

#line 200 "crowd.cpp"
namespace {

State pace(int lap) {
    co_await (1ms * (500 + (lap % 2501)));
    if (lap % 2 == 0)
        co_yield pace(lap + 1);
    if (lap < 10'000)
        co_yield pace(lap + 1);
}

State nap(Duration length) {
    co_await length;
}

State doze(Duration length) {
    co_await nap(length);
}

State crowd(int size) {
    std::vector<State> members;
    members.reserve(static_cast<std::size_t>(size));
    for (int i = 0; i < size; ++i)
        members.push_back(doze(10ms));
    co_await all(std::move(members));
}

} // namespace
#line 220 "inspect_test.cpp"

namespace {

int count_of(std::string_view part, std::string_view text) {
    int count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

} // namespace

TEST_CASE("a diagram has one edge for each place in the code, with the range of its lengths") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const Machine machine = scheduler.spawn(pace, 0);
    while (trace.transitions().size() <= 6000)
        scheduler.tick(500ms);
    CHECK(to_mermaid(trace) == R"(stateDiagram-v2
    state "pace" as s0 {
        state "pace" as s1
        [*] --> s1
        s1 --> s1 : after 0.5 to 3 s, line 205 (3000x)
        s1 --> s1 : after 0.5 to 3 s, line 207 (3000x)
    }
)");
    CHECK(count_of("after 0.5 to 3 s", to_dot(trace)) == 2);
}

TEST_CASE("each of many regions has its own boxes, and its own track with its child inside") {
    constexpr int size = 3000;
    Scheduler scheduler;
    const Trace trace{scheduler};
    const Machine machine = scheduler.spawn(crowd, size);
    scheduler.tick(1min);
    CHECK(count_of("state \"doze\"", to_mermaid(trace)) == size);
    CHECK(count_of("label=\"doze\"", to_dot(trace)) == size);

    const std::string json = to_chrome_trace(trace);
    CHECK(count_of("thread_name", json) == size);
    for (const int track : {1, 2, size}) {
        for (const char* state : {"doze", "nap"}) {
            const auto slice = fmt::format(R"("tid":{},"name":"{}","ts":0.000,)", track, state);
            CHECK(count_of(slice, json) == 1);
        }
    }
}

TEST_CASE("a timeline uses a track again once it is free") {
    Scheduler scheduler;
    const Trace trace{scheduler};
    const Machine machine = scheduler.spawn([]() -> State {
        for (;;)
            co_await crowd(3);
    });
    scheduler.tick(1s);
    CHECK(count_of("thread_name", to_chrome_trace(trace)) == 3);
}

TEST_CASE("slices that a rewind makes overlap go on different tracks") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    const Trace trace{scheduler};
    auto& machine = rewind.make<Machine>();
    machine = scheduler.spawn(nap, 1s);
    scheduler.tick(2s);
    const Snapshot before = rewind.snapshot();
    for (const Duration delay : {1s, 0s}) {
        rewind.restore(before);
        scheduler.tick(delay);
        for (int i = 0; i < 2; ++i) {
            machine.go(nap, 2s);
            scheduler.tick(2s);
        }
    }
    const std::string json = to_chrome_trace(trace);
    CHECK(count_of(R"("tid":1,"name":"nap","ts":2000000.000)", json) == 1);
    CHECK(count_of(R"("tid":2,"name":"nap","ts":3000000.000)", json) == 1);
    CHECK(count_of("thread_name", json) == 2);
}

TEST_CASE("each of many machines has its own box, track and lines") {
    constexpr int size = 3000;
    Scheduler scheduler;
    const Trace trace{scheduler};
    for (int i = 0; i < size; ++i)
        scheduler.spawn(fmt::format("the {}th", i), nap, 1s).detach();
    scheduler.tick(1s);
    CHECK(count_of("after 1 s, line 211 (1x)", to_mermaid(trace)) == size);
    CHECK(count_of("thread_name", to_chrome_trace(trace)) == size);
    CHECK(count_of("nap -> (finished)", to_string(trace)) == size);
}
