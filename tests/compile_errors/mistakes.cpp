// With MISTAKES defined, the line under each `error:` comment must give a first error that matches
// it. Without, this file compiles.

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/sync.hpp>
#include <costate/testing.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

enum class Key { jump };

struct Hero {
    int hp;
    Signal<int> hit;
    Input<Key> input;
    const char* name;
};

State idle();
State flee(int id);
Task<> blink();
Task<bool> sees_player();
bool is_dead();
std::uint64_t checksum();

State coroutines_as_updates(Hero& hero) {
#ifdef MISTAKES
    // error: would never run.*co_await next_update
    co_await each_frame([](float) -> Task<> { co_await 1s; });
    // error: would never run.*co_await next_update
    co_await each_frame([](auto) -> State { co_await 1s; });
    // error: would never run.*co_await next_update
    co_await each_frame([](float) { return next_frame(); });
    // error: would never run.*co_await next_update
    co_await over(1s, [](float) -> Task<> { co_await 1s; });
    // error: each_frame would drop
    co_await each_frame([](float dt) { return dt; });
    // error: only time ends an over
    co_await over(1s, [](float progress) { return progress > 0.5F; });
    // error: not a coroutine. co_await a Task
    co_await until([]() -> Task<bool> { co_return true; });
    // error: when takes a plain function
    co_await hero.hit.when([](int) -> Task<bool> { co_return true; });
    // error: when takes a plain function
    co_await hero.input.pressed(Key::jump).when(sees_player);
#else
    co_await each_frame([](float) {});
    co_await each_frame([](auto dt) { return dt > 1; });
    co_await next_update();
    co_await over(1s, [](float) {});
    co_await until([] { return true; });
    co_await hero.hit.when([](int) { return true; });
    co_await hero.input.pressed(Key::jump).when(is_dead);
#endif
}

void coroutines_as_callbacks(Scheduler& scheduler, FixedStep& step) {
#ifdef MISTAKES
    // error: would never run.*a plain function
    const auto guard = on_exit([]() -> Task<> { co_await 1s; });
    // error: would never run.*a plain function
    scheduler.defer([]() -> State { co_await 1s; });
    // error: would never run.*a plain function
    scheduler.defer([] { return exit_to(idle()); });
    // error: would never run.*a plain function
    scheduler.defer([] { return race(1s, blink()); });
    // error: would never run.*a plain function
    const Watch watch = scheduler.observe([](const Transition&) { return blink(); });
    // error: would never run.*a plain function
    scheduler.on_error([](const Fault&) { return idle(); });
    // error: would never run.*a plain function
    step.advance(16ms, blink);
#else
    const auto guard = on_exit([] {});
    scheduler.defer([&] { scheduler.spawn(idle()).detach(); });
    const Watch watch = scheduler.observe([](const Transition&) {});
    scheduler.on_error([](const Fault&) {});
    step.advance(16ms, is_dead);
#endif
}

void coroutines_in_tests(testkit::Simulation& simulation, Rewind& rewind) {
#ifdef MISTAKES
    // error: would never run.*a plain function
    simulation.at(1s, []() -> Task<> { co_await 1s; });
    // error: would never run.*a plain function
    (void)testkit::sync_test(rewind, 9, flee, checksum);
#else
    simulation.at(1s, [] {});
    (void)testkit::sync_test(rewind, 9, [](int) {}, checksum);
#endif
}

State wrong_callbacks(Hero& hero) {
#ifdef MISTAKES
    // error: until takes a function.*return hp <= 0
    co_await until(hero.hp <= 0);
    // error: each_frame takes a function of dt.*float dt
    co_await each_frame([&] { ++hero.hp; });
    // error: over takes a duration and.*float progress
    co_await over(1s, [&] { ++hero.hp; });
    // error: over takes a duration.*500ms
    co_await over(0.5, [](float) {});
    // error: until takes a function
    co_await race(until(hero.hp <= 0), 1s);
    // error: label.*is a string literal
    co_await until(std::to_string(hero.hp), is_dead);
    // error: label.*is a string literal
    co_await each_frame([](float) {}, "steer");
    // error: label.*is a string literal
    co_await over(1s, "lunge", [](float) {});
    // error: constant expression|consteval
    co_await until(hero.name, is_dead);
#else
    co_await until("dead", is_dead);
    co_await each_frame("steer", [](float) {});
    co_await over("lunge", 1s, [](float) {});
    co_await until([&] { return hero.hp <= 0; });
    co_await each_frame([&](float) { ++hero.hp; });
    co_await over(1s, [&](float) { ++hero.hp; });
    co_await over(0.5s, [](float) {});
    co_await race(until([&] { return hero.hp <= 0; }), 1s);
#endif
}

State wrong_branches(Hero& hero, Task<> named) {
#ifdef MISTAKES
    // error: race takes waits.*wrap a lambda in until
    co_await race([&] { return hero.hp <= 0; }, 1s);
    // error: race takes waits.*call a coroutine
    co_await race(idle, hero.hit);
    // error: race takes waits.*a number a unit
    co_await race(blink(), 2);
    // error: all takes waits.*std::move a named wait
    co_await all(named, 1s);
    // error: all takes waits.*each_frame
    co_await all([](float) {}, 1s);
    // error: within takes a duration.*a number a unit
    co_await within(2, hero.hit);
    // error: within takes a duration.*until
    co_await within(2s, is_dead);
    // error: on takes a wait first.*until
    co_await on([&] { return hero.hp <= 0; }, idle);
    // error: on takes a wait first.*a number a unit
    co_await on(2, idle());
#else
    co_await race(until([&] { return hero.hp <= 0; }), 1s);
    co_await race(idle(), hero.hit);
    co_await race(blink(), 2s);
    co_await all(std::move(named), 1s);
    co_await all(each_frame([](float) {}), 1s);
    co_await within(2s, hero.hit);
    co_await within(2s, until(is_dead));
    co_await on(until([&] { return hero.hp <= 0; }), idle);
    co_await on(2s, idle());
#endif
}

State wrong_successors(Hero& hero, State named) {
#ifdef MISTAKES
    // error: on takes a State.*all its arguments
    co_await on(1s, flee);
    // error: on takes a State.*all its arguments
    co_await on(1s, flee, hero);
    // error: on takes a State.*not Task or void
    co_await on(1s, blink());
    // error: on takes a State.*not Task or void
    co_await on(1s, [&] { hero.hp = 0; });
    // error: on takes a State.*std::move a named State
    co_await on(1s, named);
#else
    co_await on(hero.hit, flee);
    co_await on(1s, flee, hero.hp);
    co_await on(1s, idle());
    co_await on(1s, [&] { return flee(hero.hp); });
    co_await on(1s, std::move(named));
#endif
}

void wrong_starts(Scheduler& scheduler, Machine& machine) {
#ifdef MISTAKES
    // error: spawn takes a State.*For a Task, co_await it
    machine = scheduler.spawn(blink());
    // error: spawn takes a State.*For a Task, co_await it
    machine = scheduler.spawn("eye", blink);
    // error: spawn takes a State.*all its arguments
    machine = scheduler.spawn(flee);
    // error: go takes a State.*For a Task, co_await it
    machine.go(blink());
    // error: go takes a State.*all its arguments
    machine.go(flee, "far");
    // error: push takes a State.*For a Task, co_await it
    machine.push(blink());
    // error: push takes a State.*all its arguments
    machine.push(idle, 1);
#else
    machine = scheduler.spawn([]() -> State { co_await blink(); });
    machine = scheduler.spawn("eye", idle);
    machine = scheduler.spawn(flee, 1);
    machine.go(idle());
    machine.go(flee, 1);
    machine.push(idle());
    machine.push(idle);
#endif
}

State return_a_successor() {
#ifdef MISTAKES
    // error: no member named 'return_value'
    co_return idle();
#else
    co_yield idle();
#endif
}

// The rest is correct code that the refusals must leave alone.

void drop_plain_results(Scheduler& scheduler, Duration& clock, State& next, Hero& hero) {
    scheduler.defer([&] { return clock += 1s; });
    scheduler.defer([&]() -> State& { return next = idle(); });
    scheduler.defer([&]() -> Signal<int>& { return hero.hit; });
}

struct Factory {
    operator State() const;
};

State mistakes_with_sync(Scheduler& scheduler, Property<int>& health) {
#ifdef MISTAKES
    // error: is given its value.*until_equal
    co_await health.until(0);
    // error: deleted
    const Property<bool> open{scheduler, "open"};
    // error: would never run.*spawn, go or push
    scheduler.post([]() -> Task<> { co_await 1s; });
#else
    co_await health.until_equal(0);
    const Property<bool> open{scheduler, false};
    scheduler.post([] {});
#endif
}

void convert_to_a_state(Scheduler& scheduler, Machine& machine) {
    machine = scheduler.spawn(Factory{});
    machine.go(Factory{});
    machine.push({});
}

template <class T>
concept AnyCallTakes = requires(T value) { until(value); } || requires(T value) { race(value); } ||
                       requires(T value) { on(1s, value); } ||
                       requires(T value, Machine machine) { machine.go(value); };
static_assert(!AnyCallTakes<int>);

// A game's own functions of the same names, which need conversions or have no parameters.
int all();
template <int Count>
int all();
int all(const std::vector<bool>& flags);
int within(float distance, float range);
int race(const std::string& track);
int until(const std::function<Task<bool>()>& poll);
int on(const std::string& event, const std::function<void()>& handler);
int on(std::chrono::milliseconds delay);
template <class F>
int over(std::chrono::milliseconds delay, const std::vector<F>& steps);

int call_the_games_own(std::vector<bool>& flags, std::vector<int>& steps) {
    return all() + all<3>() + all(flags) + within(1, 2) + race("oval") + until(sees_player) +
           on("click", [] {}) + on(1s) + over(1s, steps);
}

State shown_values(Hero& hero) {
#ifdef MISTAKES
    // error: show needs a variable.*Pass a lambda
    const auto sum = show("sum", hero.hp + 1);
    // error: fmt cannot format this value
    const auto whole = show("hero", hero);
#else
    const auto sum = show("sum", [&] { return hero.hp + 1; });
    const auto name = show("name", hero.name);
#endif
    co_await never();
}
