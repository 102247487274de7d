#include "support/catch.hpp"
#include "support/scene.hpp"

#include <memory>
#include <optional>
#include <tuple>
#include <variant>

namespace {

State hurt(Scene& scene, int damage) {
    scene.note("hurt", damage);
    co_return;
}

Task<std::unique_ptr<int>> boxed(int value, Duration delay) {
    co_await delay;
    co_return std::make_unique<int>(value);
}

template <class Wait>
State winner_of(Scene& scene, Wait wait) {
    const auto result = co_await std::move(wait);
    scene.note("winner", static_cast<double>(result.index()));
}

} // namespace

TEST_CASE_METHOD(Scene, "race ends with the first branch, and cancels the rest before going on") {
    const Machine machine = spawn([&]() -> State {
        const std::variant<std::monostate, int, int, std::monostate> result =
            co_await race(busy("a"), give(1, 300ms), give(2, 200ms), idle());
        note("second gave", std::get<2>(result));
    });
    run(2, 1s);
    CHECK(notes() == "0: enter a, enter idle; 200: exit idle, exit a, second gave 2");
}

TEST_CASE_METHOD(Scene, "all ends with the last branch, and gives every result") {
    const Machine machine = spawn([&]() -> State {
        const std::tuple<int, std::monostate, std::unique_ptr<int>, int> results =
            co_await all(give(1, 300ms), brief(100ms), boxed(2, 0s), hit);
        note("sum", std::get<0>(results) + *std::get<2>(results) + std::get<3>(results));
    });
    hit.send(4);
    hit.send(100);
    run(2, 1s);
    CHECK(notes() == "0: enter brief; 100: exit brief; 300: sum 7");
}

TEST_CASE_METHOD(Scene, "within says whether the wait made it, and a tie goes to the wait") {
    const Machine machine = spawn([&]() -> State {
        note("early", co_await within(200ms, 100ms));
        note("tie", co_await within(200ms, 200ms));
        note("late", co_await within(200ms, busy("slow")));
        note("no time", co_await within(0s, until([] { return true; })));
        const std::optional<int> got = co_await within(200ms, give(7, 100ms));
        const std::optional<int> missed = co_await within(200ms, hit);
        note("got", got.value_or(-1));
        note("missed", missed.value_or(-1));
    });
    run(1, 1s);
    CHECK(notes() == "100: early 1; 300: tie 1, enter slow; 500: exit slow, late 0, no time 1; "
                     "800: got 7, missed -1");
}

TEST_CASE_METHOD(Scene, "`on` never ends: the enclosing state yields when its wait does") {
    const Machine machine = spawn([&]() -> State {
        auto guard = scope("state");
        co_await all(on(100ms, walk()), on(200ms, swim()));
        note("after the wait");
    });
    run(1, 1s);
    CHECK(notes() == "0: enter state; 100: exit state, enter walk");
}

TEST_CASE_METHOD(Scene, "`on` in a child state leaves the parent running") {
    const auto child = [&]() -> State { co_await on(100ms, brief(100ms)); };
    const Machine machine = spawn(then(child(), "back in the parent"));
    run(1, 1s);
    CHECK(notes() == "100: enter brief; 200: exit brief, back in the parent");
}

TEST_CASE_METHOD(Scene, "`on` with a function makes the state only when the wait has ended") {
    const auto make = [&] {
        note("made");
        return walk();
    };
    const Machine machine = spawn([&]() -> State { co_await race(on(bell, make), on(1s, make)); });
    run(1, 100ms);
    CHECK(notes().empty());
    bell.send();
    run(2, 1s);
    CHECK(notes() == "100: made, enter walk");
}

TEST_CASE_METHOD(Scene, "`on` passes the wait's result last, if the function takes it") {
    const auto unbox = [&](std::unique_ptr<int> box) { return hurt(*this, *box); };
    const Machine taking = spawn([&]() -> State { co_await on(hit, hurt, *this); });
    const Machine ignoring = spawn([&]() -> State { co_await on(hit, hurt, *this, 1); });
    const Machine member = spawn([&]() -> State { co_await on(hit, &Scene::walk, *this); });
    const Machine moving = spawn([&]() -> State { co_await on(boxed(9, 10ms), unbox); });
    hit.send(5);
    run(1, 1s);
    CHECK(notes() == "0: hurt 5, hurt 1, enter walk; 10: hurt 9");
}

TEST_CASE_METHOD(Scene, "every wait can be a branch") {
    Resumable body{brief(30ms)};
    const Machine other = spawn(then(10ms, "other"));
    const Machine machine = spawn([&]() -> State {
        co_await all(20ms, next_frame(), frames(2), next_update(), until([] { return true; }),
                     over(20ms, [](float) {}), stopwatch(), bell, other.finished(), body,
                     hit.when([](int damage) { return damage > 1; }), give(1, 20ms),
                     input.pressed(Key::jump), input.released(Key::jump), input.until_up(Key::up),
                     race(never(), each_frame([](float) {}), input.mute(), on(never(), idle()), 0s),
                     within(40ms, never()));
        note("all ended");
    });
    bell.send();
    hit.send(2);
    tap(Key::jump);
    run(10, 10ms);
    CHECK(notes() == "0: enter brief; 10: other; 30: exit brief; 40: all ended");
}

TEST_CASE_METHOD(Scene, "results nest as the waits do") {
    const Machine machine = spawn([&]() -> State {
        const auto result =
            co_await within(1s, race(never(), all(give(1, 100ms), within(50ms, give(2, 1h)),
                                                  race(give(3, 300ms), give(4, 200ms)))));
        const auto& [first, second, third] = std::get<1>(result.value());
        note("first", first);
        note("second", second.has_value());
        note("third", std::get<1>(third));
        co_await on(all(race(on(1h, idle()), 100ms), 50ms), walk());
    });
    run(1, 1s);
    CHECK(notes() == "200: first 1, second 0, third 4; 300: enter walk");
}

TEST_CASE_METHOD(Scene, "race and all take a vector of tasks or states") {
    const auto gifts = [&] {
        std::vector<Task<int>> tasks;
        for (const int value : {3, 1, 2, 1})
            tasks.push_back(give(value, value * 100ms));
        return tasks;
    };
    const auto states = [&](Duration first, Duration second) {
        std::vector<State> made;
        made.push_back(brief(first));
        made.push_back(then(second, "second"));
        return made;
    };
    std::vector<int> values;
    const Machine machine = spawn([&]() -> State {
        note("winner", static_cast<double>(co_await race(gifts())));
        values = co_await all(gifts());
        note("all gave");
        note("winner", static_cast<double>(co_await race(states(200ms, 100ms))));
        co_await all(states(200ms, 100ms));
        co_await all(std::vector<State>{});
        note("done");
    });
    run(1, 1s);
    CHECK(values == std::vector{3, 1, 2, 1});
    CHECK(notes() == "100: winner 1; 400: all gave, enter brief; "
                     "500: second, exit brief, winner 1, enter brief; 600: second; "
                     "700: exit brief, done");
}

TEST_CASE_METHOD(Scene, "a vector's branches start in order and are cancelled in reverse") {
    const Machine machine = spawn([&]() -> State {
        std::vector<Task<>> tasks;
        for (const char* name : {"a", "b", "c"})
            tasks.push_back(busy(name));
        co_await within(100ms, all(std::move(tasks)));
    });
    run(1, 1s);
    CHECK(notes() == "0: enter a, enter b, enter c; 100: exit c, exit b, exit a");
}

TEST_CASE_METHOD(Scene, "branches after one that wins at once never start") {
    const auto ask = [&] {
        note("asked");
        return true;
    };
    const Machine racing = spawn(winner_of(*this, race(busy("a"), 0s, busy("b"), until(ask))));
    CHECK(notes() == "0: enter a, exit a, winner 1");
    const Machine leaving = spawn(then(all(busy("a"), on(0s, walk()), busy("b")), "ended"));
    CHECK(notes() == "0: enter a, exit a, enter walk");
}

TEST_CASE_METHOD(Scene, "argument order breaks a tie") {
    bool open = false;
    const auto is_open = [&] { return open; };
    const auto late = [&]() -> Task<> {
        co_await 40ms;
        co_await 60ms;
    };
    Machine machine;
    const auto play_out = [&] {
        open = true;
        bell.send();
        run(1, 0s);
        CHECK(notes() == "100: winner 1");
    };
    SECTION("of deadlines, whichever was set first") {
        machine = spawn(winner_of(*this, race(never(), late(), 100ms)));
        run(1, 100ms);
        play_out();
    }
    SECTION("of a tween and a timer") {
        machine = spawn(winner_of(*this, race(never(), over(100ms, [](float) {}), 100ms)));
        run(1, 100ms);
        play_out();
    }
    SECTION("of conditions") {
        machine = spawn(winner_of(*this, race(never(), until(is_open), until(is_open))));
        run(1, 100ms);
        play_out();
    }
    SECTION("of a condition and a frame") {
        machine = spawn(winner_of(*this, race(never(), until(is_open), frames(2))));
        run(1, 100ms);
        play_out();
    }
    SECTION("of a frame and a condition") {
        machine = spawn(winner_of(*this, race(never(), frames(2), until(is_open))));
        run(1, 100ms);
        play_out();
    }
    SECTION("of one event") {
        machine = spawn(winner_of(*this, race(never(), bell, bell)));
        run(1, 100ms);
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "the steps of a tick decide between waits of different kinds") {
    bool open = false;
    const auto is_open = [&] { return open; };
    const Machine check = spawn(winner_of(*this, race(1ms, next_update(), bell, until(is_open))));
    const Machine event = spawn(winner_of(*this, race(1ms, next_update(), bell)));
    const Machine update = spawn(winner_of(*this, race(1ms, next_update())));
    const Machine earlier = spawn(winner_of(*this, race(2ms, 1ms)));
    open = true;
    bell.send();
    run(1, 10ms);
    CHECK(notes() == "0: winner 3, winner 2, winner 1; 1: winner 1");
}

TEST_CASE_METHOD(Scene, "branches of an all that end together run in argument order") {
    const auto late = [&]() -> Task<> {
        co_await 40ms;
        co_await 60ms;
        note("a");
    };
    const Machine machine = spawn(then(all(late(), then(100ms, "b"), then(100ms, "c")), "all"));
    run(1, 1s);
    CHECK(notes() == "100: a, b, c, all");
}

TEST_CASE_METHOD(Scene, "parallel regions change state on their own") {
    const auto legs = [&]() -> State { co_await on(100ms, walk()); };
    const auto arms = [&]() -> State { co_await on(200ms, swim()); };
    const Machine machine = spawn(then(all(legs(), arms()), "ended"));
    run(1, 1s);
    CHECK(notes() == "100: enter walk; 200: enter swim");
    CHECK(machine.is_in("walk"));
    CHECK(machine.is_in("swim"));
}

TEST_CASE_METHOD(Scene, "the loser of a race stops what it had started") {
    int speed = 0;
    int position = 0;
    const auto stroll = [&]() -> Task<> {
        speed = 3;
        auto guard = on_exit([&] {
            speed = 0;
            note("halt");
        });
        co_await never();
    };
    const Machine physics = spawn(then(each_frame([&](float) { position += speed; }), ""));
    const Machine machine = spawn([&]() -> State {
        co_await race(stroll(), bell);
        note("speed", speed);
        note("position", position);
    });
    run(4, 10ms);
    bell.send();
    run(16, 10ms);
    CHECK(notes() == "40: halt, speed 0, position 12");
    CHECK(position == 12);
}
