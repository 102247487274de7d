// Everyday coroutine code that g++ 12 gets wrong unless the library steps in, and the library's
// types as a compiler sees them.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

/// Defined in a second translation unit that includes every header.
State from_another_unit(int& result);

namespace {

// These have no local and no lambda, on purpose.

State await_in_if(Scene& scene) {
    if (co_await within(100ms, scene.bell))
        co_yield scene.walk();
    co_yield scene.idle();
}

State await_in_while(Scene& scene) {
    while (co_await within(100ms, scene.bell))
        scene.note("rang");
}

Task<int> await_in_switch(Scene& scene) {
    switch (co_await scene.hit) {
    case 1:
        co_return 10;
    default:
        co_return 20;
    }
}

State holding(Scene& scene, std::shared_ptr<int> token, const char* name) {
    co_await 10ms;
    scene.note(name, ++*token);
}

struct Line {
    std::string text;
};

Task<> say(Scene& scene, Line line) {
    co_await 10ms;
    scene.note(line.text);
}

Task<std::string> ask(std::vector<std::string> answers) {
    co_await 10ms;
    co_return answers.back();
}

Task<std::shared_ptr<int>> pass(std::shared_ptr<int> token) {
    co_await 10ms;
    co_return token;
}

template <class T>
constexpr bool move_only =
    std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T> &&
    !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;

template <class T>
constexpr bool pinned = !std::is_move_constructible_v<T> && !std::is_move_assignable_v<T>;

} // namespace

TEST_CASE_METHOD(Scene, "co_await works in a condition of a coroutine with no locals") {
    const Machine branching = spawn(await_in_if(*this));
    const Machine looping = spawn(await_in_while(*this));
    const Machine switching =
        spawn([&]() -> State { note("got", co_await await_in_switch(*this)); });
    bell.send();
    hit.send(1);
    run(1, 1s);
    CHECK(notes() == "0: enter walk, rang, got 10");
    CHECK_FALSE(looping.running());
}

TEST_CASE_METHOD(Scene, "such a coroutine can be cancelled, or dropped before it starts") {
    const State unstarted = await_in_if(*this);
    const Task<int> unawaited = await_in_switch(*this);
    const Machine machine =
        spawn(then(race(await_in_while(*this), await_in_switch(*this), 10ms), "cancelled"));
    run(1, 1s);
    CHECK(notes() == "10: cancelled");
}

// g++ 12 makes both states. Only the chosen one may run, and each must be destroyed once.
TEST_CASE_METHOD(Scene, "the conditional operator works under co_yield and co_await") {
    const bool first = GENERATE(true, false);
    const auto token = std::make_shared<int>();
    const auto a = [&] { return holding(*this, token, "a"); };
    const auto b = [&] { return holding(*this, token, "b"); };
    const auto child = [&]() -> State { co_yield first ? exit_to(a()) : exit_to(b()); };
    const auto parent = [&]() -> State { co_await child(); };
    const Machine machine = spawn([&]() -> State {
        co_await (first ? a() : b());
        co_await (first ? race(a(), 1s) : race(b(), 1s));
        co_await all(first ? a() : b());
        co_await parent();
        co_yield first ? a() : b();
    });
    run(1, 1s);
    CHECK(notes() == (first ? "10: a 1; 20: a 2; 30: a 3; 40: a 4; 50: a 5"
                            : "10: b 1; 20: b 2; 30: b 3; 40: b 4; 50: b 5"));
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Scene, "the conditional operator chooses between tasks, and between waits") {
    const bool first = GENERATE(true, false);
    const Machine machine = spawn([&]() -> State {
        co_await (first ? input.pressed(Key::jump) : input.pressed(Key::up));
        note("got", co_await (first ? give(1, 10ms) : give(2, 20ms)));
    });
    tap(first ? Key::jump : Key::up);
    run(1, 1s);
    CHECK(notes() == (first ? "10: got 1" : "20: got 2"));
}

TEST_CASE_METHOD(Scene, "a braced list of actions works inside co_await") {
    const Machine machine = spawn([&]() -> State {
        co_await input.chord({Key::left, Key::right}, 1s);
        co_await race(input.sequence({Key::up, Key::up, Key::down}, 1s), never());
        note("both");
    });
    input.press(Key::left);
    for (const Key key : {Key::right, Key::up, Key::up, Key::down})
        tap(key);
    run(1, 10ms);
    CHECK(notes() == "0: both");
}

TEST_CASE_METHOD(Scene, "a lambda that owns memory is destroyed once if it is named first") {
    const auto token = std::make_shared<int>(0);
    const Machine machine = spawn([&]() -> State {
        const auto named = [token] { return *token > 0; };
        co_await until(named);
        auto unique = [own = std::make_unique<int>(1), token] { return *token > *own; };
        co_await until(std::ref(unique));
    });
    *token = 1;
    run(1, 10ms);
    CHECK(token.use_count() == 3);
    *token = 2;
    run(1, 10ms);
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Scene, "an aggregate or a choice that owns memory works if it is named first") {
    const Machine machine = spawn([&]() -> State {
        Line line{"a line too long to be stored inline"};
        co_await say(*this, std::move(line));
        const Line chosen = scheduler.now() > 0s ? Line{"later"} : Line{"now"};
        co_await say(*this, chosen);
    });
    run(1, 1s);
    CHECK(notes() == "10: a line too long to be stored inline; 20: later");
}

TEST_CASE_METHOD(Scene, "a condition that makes a string works before && if it is named first") {
    const bool has_met = GENERATE(true, false);
    const std::set<std::string> flags{has_met ? "met" : "armed"};
    const Machine machine = spawn([&]() -> State {
        const bool is_stranger = !flags.count("met");
        if (is_stranger && co_await within(100ms, 10ms))
            note("greeted");
        note("done");
    });
    run(1, 1s);
    CHECK(notes() == (has_met ? "0: done" : "10: greeted, done"));
}

TEST_CASE_METHOD(Scene, "a braced list works as a vector if it is named first") {
    const Machine machine = spawn([&]() -> State {
        const std::vector<std::string> answers{"Yes", "No"};
        note(co_await ask(answers));
    });
    run(1, 1s);
    CHECK(notes() == "10: No");
}

TEST_CASE_METHOD(Scene, "structured bindings of an all are freed when a later wait is cancelled") {
    const auto token = std::make_shared<int>(1);
    Machine machine = spawn([&]() -> State {
        auto [a, b] = co_await all(pass(token), pass(token));
        co_await never();
        note("sum", *a + *b);
    });
    run(1, 1s);
    CHECK(token.use_count() == 3);
    machine.stop();
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Scene, "results that a cancelled all had gathered are freed") {
    const auto token = std::make_shared<int>(1);
    const Machine machine = spawn(then(within(100ms, all(pass(token), never())), "cancelled"));
    run(1, 50ms);
    CHECK(token.use_count() == 2);
    run(1, 50ms);
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Scene, "an over-aligned argument is kept aligned") {
    struct alignas(128) Wide {
        int value;
    };
    const auto offset = [&](const Wide& wide) {
        note("offset",
             static_cast<double>(reinterpret_cast<std::uintptr_t>(&wide) % alignof(Wide)));
    };
    const auto state = [&](const Wide& wide) -> State {
        offset(wide);
        co_return;
    };
    const Machine first = spawn(state, Wide{1});
    const Machine second = spawn(state, Wide{2});
    CHECK(notes() == "0: offset 0, offset 0");
}

TEST_CASE_METHOD(Scene, "states link and run across translation units") {
    int result = 0;
    const Machine machine = spawn(from_another_unit(result));
    CHECK(machine.state() == "from_another_unit");
    run(1, 1s);
    CHECK(result == 42);
}

TEST_CASE("owners move, and what others point to stays put") {
    STATIC_CHECK(move_only<State>);
    STATIC_CHECK(move_only<Task<>>);
    STATIC_CHECK(move_only<Task<int>>);
    STATIC_CHECK(move_only<Machine>);
    STATIC_CHECK(move_only<Hold>);
    STATIC_CHECK(move_only<Watch>);
    STATIC_CHECK(move_only<Resumable>);
    STATIC_CHECK(move_only<Signal<>>);
    STATIC_CHECK(move_only<Signal<int>>);
    STATIC_CHECK(move_only<Input<Key>>);
    STATIC_CHECK(pinned<Scheduler>);
    STATIC_CHECK(pinned<ExitGuard<void (*)()>>);
    STATIC_CHECK(std::is_nothrow_copy_constructible_v<Stopwatch>);
    STATIC_CHECK(std::is_nothrow_default_constructible_v<Machine>);
    STATIC_CHECK(std::is_base_of_v<std::exception, Error>);
    STATIC_CHECK(std::is_same_v<Duration, std::chrono::nanoseconds>);
}

TEST_CASE("a wait is used once, and a signal or resumable by name") {
    STATIC_CHECK_FALSE(std::is_copy_constructible_v<decltype(next_frame())>);
    STATIC_CHECK_FALSE(std::is_copy_constructible_v<decltype(race(1s, never()))>);
    STATIC_CHECK(Awaitable<State>);
    STATIC_CHECK(Awaitable<const Seconds&>);
    STATIC_CHECK(Awaitable<Signal<int>&>);
    STATIC_CHECK(Awaitable<Resumable&>);
    STATIC_CHECK_FALSE(Awaitable<State&>);
    STATIC_CHECK_FALSE(Awaitable<Signal<int>>);
    STATIC_CHECK_FALSE(Awaitable<int>);
}
