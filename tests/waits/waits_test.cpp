#include "support/catch.hpp"
#include "support/scene.hpp"

#include <array>
#include <functional>
#include <memory>
#include <vector>

namespace {

State fade(std::vector<float>& seen) {
    co_await over(1h, [&](float progress) { seen.push_back(progress); });
}

} // namespace

TEST_CASE_METHOD(Scene, "any chrono duration ends that long after it began") {
    run(1, 50ms);
    const Machine machine = spawn([&]() -> State {
        co_await 500ms;
        note("milliseconds");
        co_await 0.25s;
        note("long double");
        const std::chrono::duration<float> named{0.125F};
        co_await named;
        note("float");
        co_await std::chrono::duration<int, std::ratio<1, 50>>{3};
        note("fiftieths");
        co_await 1min;
        note("minutes");
        co_await 1ns;
        note("nanoseconds");
    });
    run(1, 1h);
    CHECK(notes() == "550: milliseconds; 800: long double; 925: float; 985: fiftieths; "
                     "60985: minutes; 60985000001ns: nanoseconds");
}

TEST_CASE_METHOD(Scene, "a duration of zero or less ends at once, and gives no time back") {
    const Machine machine = spawn([&]() -> State {
        co_await 0s;
        co_await -5s;
        co_await Seconds{-1e300};
        co_await std::chrono::hours::min();
        note("at once");
        co_await 100ms;
        note("later");
    });
    CHECK(notes() == "0: at once");
    run(1, 1s);
    CHECK(notes() == "100: later");
}

TEST_CASE_METHOD(Scene, "next_frame and frames end as a later tick starts") {
    const Machine machine = spawn([&]() -> State {
        co_await frames(0);
        note("no frames");
        co_await next_frame();
        note("first");
        co_await next_frame();
        note("second");
        co_await frames(3);
        note("fifth");
        co_await 5ms;
        co_await next_frame();
        note("sixth");
    });
    CHECK(notes() == "0: no frames");
    run(10, 10ms);
    CHECK(notes() == "0: first; 10: second; 40: fifth; 50: sixth");
}

TEST_CASE_METHOD(Scene, "next_update ends once a tick, and gives its dt") {
    const Machine machine = spawn([&]() -> State {
        for (;;)
            note("dt", co_await next_update());
    });
    CHECK(notes().empty());
    scheduler.tick(250ms);
    scheduler.tick(0s);
    scheduler.tick(2s);
    CHECK(notes() == "0: dt 0.25; 250: dt 0, dt 2");
}

TEST_CASE_METHOD(Scene, "until ends at once if it holds, else at the first check where it does") {
    bool open = false;
    const Machine machine = spawn([&]() -> State {
        co_await until([] { return true; });
        note("at once");
        co_await until([&] { return open; });
        note("opened");
    });
    run(3, 10ms);
    open = true;
    CHECK(notes() == "0: at once");
    run(3, 10ms);
    CHECK(notes() == "30: opened");
}

TEST_CASE_METHOD(Scene, "each_frame calls its function once a tick, and never ends") {
    const Machine machine = spawn(then(each_frame([&](float dt) { note("dt", dt); }), "ended"));
    CHECK(notes().empty());
    scheduler.tick(500ms);
    scheduler.tick(1h);
    scheduler.tick(0s);
    CHECK(notes() == "0: dt 0.5; 500: dt 3600; 3600500: dt 0");
    CHECK(machine.running());
}

TEST_CASE_METHOD(Scene, "over reports 0 as it begins, progress after each tick, and 1 as it ends") {
    const Machine machine = spawn(then(over(1s, [&](float t) { note("at", t); }), "ended"));
    CHECK(notes() == "0: at 0");
    SECTION("inside a tick") {
        run(4, 400ms);
        CHECK(notes() == "400: at 0.4; 800: at 0.8; 1000: at 1, ended");
    }
    SECTION("at the end of a tick") {
        run(3, 500ms);
        CHECK(notes() == "500: at 0.5; 1000: at 1, ended");
    }
    SECTION("in one long tick") {
        run(1, 1h);
        CHECK(notes() == "1000: at 1, ended");
    }
}

TEST_CASE_METHOD(Scene, "over ends on exactly 1, and makes only that call if it has no length") {
    std::vector<float> calls;
    const auto record = [&](float progress) { calls.push_back(progress); };
    const Machine empty = spawn(then(over(0s, record), "empty"));
    const Machine negative = spawn(then(over(-1s, record), "negative"));
    CHECK(notes() == "0: empty, negative");
    CHECK(calls == std::vector{1.0F, 1.0F});

    const Machine odd = spawn(then(over(Seconds{1.0 / 3}, record), "odd"));
    run(100, 7ms);
    CHECK(calls.size() == 2 + 1 + 47 + 1);
    CHECK(calls.back() == 1.0F);
}

TEST_CASE_METHOD(Scene, "an over that begins inside a tick reports at that tick's end") {
    const Machine machine = spawn([&]() -> State {
        co_await 300ms;
        co_await within(600ms, over(1s, [&](float t) { note("at", t); }));
        note("cancelled");
    });
    run(4, 400ms);
    CHECK(notes() == "300: at 0; 400: at 0.1; 800: at 0.5; 900: at 0.6, cancelled");
}

TEST_CASE_METHOD(Scene, "never never ends") {
    const Machine machine = spawn(then(never(), "ended"));
    run(100, 24h * 365);
    CHECK(notes().empty());
    CHECK(machine.running());
}

TEST_CASE_METHOD(Scene, "a stopwatch reads its machine's time") {
    Stopwatch watch;
    CHECK(watch.elapsed() == Duration::max());
    Machine machine = spawn([&]() -> State {
        co_await 100ms;
        watch = co_await stopwatch();
        note("elapsed", Seconds{watch.elapsed()}.count());
        co_await 250ms;
        note("elapsed", Seconds{watch.elapsed()}.count());
        co_yield hear("bell");
    });
    run(1, 1s);
    CHECK(notes() == "100: elapsed 0; 350: elapsed 0.25");
    CHECK(watch.elapsed() == 900ms);

    machine.set_speed(0.5);
    run(1, 200ms);
    CHECK(watch.elapsed() == 1s);

    machine.pause();
    run(1, 1s);
    CHECK(watch.elapsed() == 1s);

    machine.resume();
    machine.go(idle());
    run(1, 200ms);
    const Stopwatch copy = watch;
    CHECK(copy.elapsed() == 1100ms);

    machine = {};
    run(1, 1s);
    CHECK(watch.elapsed() == 2100ms);
    CHECK(copy.elapsed() == 2100ms);
}

TEST_CASE_METHOD(Scene, "finished waits until a machine is not running") {
    Machine other = spawn(then(250ms, "other ends"));
    const Machine waiter = spawn(then(other.finished(), "finished"));
    run(1, 100ms);
    SECTION("because it finished") {
        run(4, 100ms);
        CHECK(notes() == "250: other ends; 300: finished");
    }
    SECTION("because it was stopped") {
        other.stop();
        run(4, 100ms);
        CHECK(notes() == "100: finished");
    }
    SECTION("because it was destroyed") {
        other = spawn(hear("bell"));
        run(4, 100ms);
        CHECK(notes() == "100: finished");
    }
    SECTION("though it was paused, moved and detached") {
        other.pause();
        run(1, 100ms);
        Machine moved = std::move(other);
        moved.resume();
        moved.detach();
        run(4, 100ms);
        CHECK(notes() == "350: other ends; 400: finished");
    }
}

TEST_CASE_METHOD(Scene, "finished ends at once for a machine that is empty or has finished") {
    const Machine done = spawn(then(0s, "done"));
    const Machine first = spawn(then(done.finished(), "first"));
    const Machine second = spawn(then(Machine{}.finished(), "second"));
    CHECK(notes() == "0: done, first, second");
}

TEST_CASE_METHOD(Scene, "a wait owns its callable, and frees it with the frame that holds it") {
    const auto token = std::make_shared<int>(0);
    const Machine ending = spawn([&] {
        const auto is_set = [token] { return *token > 0; };
        return then(until(is_set), "ended");
    });
    CHECK(token.use_count() == 2);
    *token = 1;
    run(1, 10ms);
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Scene, "a callable keeps its own state from one call to the next") {
    struct Counter {
        void operator()(float) { scene->note("object", ++calls); }

        Scene* scene;
        int calls = 0;
    };
    Counter shared{this};
    const std::array<int, 32> large{5};
    Machine small =
        spawn(then(each_frame([this, n = 0](float) mutable { note("small", ++n); }), ""));
    const Machine object = spawn(then(each_frame(Counter{this}), ""));
    const Machine wrapped = spawn(then(each_frame(std::ref(shared)), ""));
    const Machine big =
        spawn(then(each_frame([this, large](float) { note("big", large[0]); }), ""));
    run(1, 10ms);
    small.push(then(0s, "pushed"));
    run(1, 10ms);
    CHECK(notes() == "0: small 1, object 1, object 1, big 5; "
                     "10: pushed, small 2, object 2, object 2, big 5");
    CHECK(shared.calls == 2);
}

TEST_CASE_METHOD(Scene, "a named wait begins when it is awaited, not when it is made") {
    const Machine machine = spawn([&]() -> State {
        auto wait = race(300ms, bell);
        auto count = frames(2);
        co_await 1s;
        co_await std::move(wait);
        note("raced");
        co_await std::move(count);
        note("counted");
    });
    bell.send();
    run(10, 500ms);
    CHECK(notes() == "1300: raced; 2000: counted");
}

TEST_CASE_METHOD(Scene, "a loop on next_update can do all that other code can") {
    Machine machine;
    const auto second_lap = [&](auto act) {
        machine = spawn([this, act]() -> State {
            auto guard = on_exit([&] { note("exit"); });
            for (int lap = 1; lap <= 3; ++lap) {
                note("dt", co_await next_update());
                if (lap == 2)
                    act();
            }
        });
        run(5, 100ms);
        return notes();
    };
    SECTION("finish") {
        CHECK(second_lap([] {}) == "0: dt 0.1; 100: dt 0.1; 200: dt 0.1, exit");
    }
    SECTION("throw") {
        catch_faults();
        CHECK(second_lap([] { throw Error{"oops"}; }) ==
              "0: dt 0.1; 100: dt 0.1, exit, fault in lambda");
    }
    SECTION("destroy its machine") {
        CHECK(second_lap([&] { machine = {}; }) == "0: dt 0.1; 100: dt 0.1, exit");
    }
    SECTION("change its speed") {
        CHECK(second_lap([&] { machine.set_speed(2); }) ==
              "0: dt 0.1; 100: dt 0.1; 200: dt 0.2, exit");
    }
    SECTION("push") {
        CHECK(second_lap([&] { machine.push(then(150ms, "popped")); }) ==
              "0: dt 0.1; 100: dt 0.1; 250: popped; 300: dt 0.1, exit");
    }
}

TEST_CASE_METHOD(Scene, "a loop on next_update can win a race, lose one, and wait in between") {
    const auto laps = [&](int count) -> Task<> {
        for (int lap = 1; lap <= count; ++lap) {
            co_await next_update();
            note("lap", lap);
        }
    };
    const Machine machine = spawn([&]() -> State {
        note("made it", co_await within(1s, laps(2)));
        note("made it", co_await within(250ms, laps(9)));
        co_await next_update();
        co_await 150ms;
        co_await laps(1);
    });
    run(20, 100ms);
    CHECK(notes() == "0: lap 1; 100: lap 2, made it 1; 200: lap 1; 300: lap 2; 350: made it 0; "
                     "600: lap 1");
}

TEST_CASE("a long tween reports 1 only as it ends, though a float rounds up to it sooner") {
    std::vector<float> seen;
    Scheduler scheduler;
    const Machine machine = scheduler.spawn(fade(seen));
    scheduler.tick(1h - 2us);
    scheduler.tick(2us);
    REQUIRE(seen.size() == 3);
    CHECK(seen[1] < 1);
    CHECK(seen[2] == 1);
}

TEST_CASE_METHOD(Scene, "a condition that was true earlier does not count later") {
    const auto in_range = [&] { return scheduler.now() >= 100ms && scheduler.now() <= 250ms; };
    const Machine machine = spawn([&]() -> State {
        co_await 300ms;
        co_await race(on(until(in_range), walk()), on(0s, idle()));
    });
    const Machine late = spawn([&]() -> State {
        co_await 300ms;
        co_await until(in_range);
        note("in range");
    });
    run(20, 50ms);
    CHECK(notes() == "300: enter idle");
}
