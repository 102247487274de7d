#include "support/catch.hpp"
#include "support/scene.hpp"

#include <cstddef>
#include <limits>
#include <tuple>

namespace {

State sleeper(Duration length) {
    co_await length;
}

template <class Tick>
int ticks_to_wait(Duration length, Tick tick) {
    Scheduler scheduler;
    const Machine machine = scheduler.spawn(sleeper(length));
    int ticks = 0;
    for (; machine.running(); ++ticks)
        tick(scheduler);
    return ticks;
}

/// Machines that wait only on durations and on each other's signals.
std::string conversation(std::initializer_list<Duration> ticks) {
    Scene scene;
    const Machine caller = scene.spawn([&]() -> State {
        for (int call = 0;; ++call) {
            co_await 70ms;
            scene.hit.send(call);
            const bool answered = co_await within(30ms, scene.bell);
            scene.note("answered", answered);
        }
    });
    const Machine callee = scene.spawn([&]() -> State {
        for (;;) {
            const int call = co_await scene.hit;
            co_await (call % 4 * 15ms);
            scene.bell.send();
        }
    });
    const Machine clock = scene.spawn(scene.beat(140ms, "beat"));
    for (const Duration dt : ticks)
        scene.scheduler.tick(dt);
    return scene.notes();
}

State nap(Duration length) {
    co_await length;
}

Task<> raise_after(Duration delay, bool& flag) {
    co_await delay;
    flag = true;
}

State raise_and_race(std::size_t& winner) {
    bool flag = false;
    const auto results =
        co_await all(raise_after(10ms, flag), race(10ms, until([&] { return flag; })));
    winner = std::get<1>(results).index();
}

State run_laps(Scheduler& scheduler, int laps, Duration& ended_at) {
    for (int lap = 0; lap < laps; ++lap)
        co_await 1ms;
    ended_at = scheduler.now();
}

State count_laps(int& laps, Duration period) {
    for (;; ++laps)
        co_await period;
}

State hand_back(int& handovers);

State hand_over(int& handovers) {
    co_await 100ms;
    ++handovers;
    co_yield hand_back(handovers);
}

State hand_back(int& handovers) {
    co_await 100ms;
    ++handovers;
    co_yield hand_over(handovers);
}

} // namespace

TEST_CASE_METHOD(Scene, "a tick takes any chrono duration") {
    scheduler.tick(1h);
    scheduler.tick(0.5s);
    scheduler.tick(std::chrono::duration<float, std::milli>{2.5F});
    scheduler.tick(std::chrono::duration<unsigned char, std::deci>{2});
    scheduler.tick(1ns);
    CHECK(scheduler.now() == 1h + 702ms + 500us + 1ns);
}

TEST_CASE_METHOD(Scene, "what a tick has below a nanosecond is carried to the next") {
    for (int tick = 0; tick < 1000; ++tick)
        scheduler.tick(std::chrono::duration<int, std::pico>{250});
    CHECK(scheduler.now() == 250ns);
}

TEST_CASE_METHOD(Scene, "a deadline up to a microsecond past a tick's end is inside it") {
    const Machine inside = spawn([&]() -> State {
        co_await (10ms + 1us);
        note("inside");
        co_await 5ms;
        note("counted from the deadline");
    });
    const Machine outside = spawn(then(10ms + 1001ns, "outside"));
    run(1, 10ms);
    CHECK(notes() == "10: inside");
    CHECK(scheduler.now() == 10ms);
    run(1, 10ms);
    CHECK(notes() == "10001001ns: outside; 15001000ns: counted from the deadline");
}

TEST_CASE_METHOD(Scene, "clocks never go back after a deadline just past a tick's end") {
    Stopwatch watch;
    std::vector<Duration> readings;
    const Machine machine = spawn([&]() -> State {
        watch = co_await stopwatch();
        co_await (10ms + 1us);
        readings.push_back(watch.elapsed());
        co_await next_frame();
        readings.push_back(watch.elapsed());
        co_yield hear("bell");
    });
    run(1, 10ms);
    readings.push_back(watch.elapsed());
    run(1, 0s);
    CHECK(readings == std::vector<Duration>{10ms, 10ms, 10ms});
    CHECK(machine.time_in_state() == 0s);
}

TEST_CASE("a wait of whole seconds takes exactly its number of ticks, at any rate") {
    const int rate = GENERATE(7, 24, 30, 60, 75, 90, 120, 144, 165, 240, 1000);
    CAPTURE(rate);
    const auto by_double = [&](Scheduler& scheduler) { scheduler.tick(Seconds{1.0 / rate}); };
    const auto by_float = [&](Scheduler& scheduler) {
        scheduler.tick(std::chrono::duration<float>{1.0F / static_cast<float>(rate)});
    };
    CHECK(ticks_to_wait(2s, by_double) == 2 * rate);
    CHECK(ticks_to_wait(2s, by_float) == 2 * rate);
    CHECK(ticks_to_wait(15s, by_float) == 15 * rate);
}

TEST_CASE_METHOD(Scene, "an hour of sixtieths of a second is an hour") {
    const Machine machine = spawn(sleeper(1h));
    FixedStep step{scheduler, 60};
    int ticks = 0;
    const auto play_out = [&] {
        CHECK(ticks == 60 * 3600);
        CHECK(abs(scheduler.now() - 1h) <= 1ns);
    };
    SECTION("as doubles") {
        for (; machine.running(); ++ticks)
            scheduler.tick(Seconds{1.0 / 60});
        play_out();
    }
    SECTION("as fixed steps") {
        while (machine.running())
            ticks += step.advance(10ms);
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "timers end at their own deadlines, in order across machines") {
    const Machine slow = spawn(beat(300ms, "slow"));
    const Machine fast = spawn(beat(200ms, "fast"));
    run(1, 950ms);
    CHECK(notes() == "200: fast; 300: slow; 400: fast; 600: slow, fast; 800: fast; 900: slow");
    CHECK(scheduler.now() == 950ms);
}

TEST_CASE("how time is cut into ticks does not matter to timers and signals") {
    const std::string whole = conversation({400ms});
    CHECK(whole == "70: answered 1; 140: beat; 155: answered 1; 255: answered 0; 280: beat; "
                   "355: answered 0");
    for (Duration cut = 0ms; cut <= 400ms; cut += 5ms)
        CHECK(conversation({cut, 400ms - cut}) == whole);
    CHECK(conversation({70ms, 0ms, 0ms, 1ms, 184ms, 145ms}) == whole);
}

TEST_CASE_METHOD(Scene, "a tick runs checks, events, conditions, the update, timers and tweens") {
    bool rung = false;
    const Machine tween = spawn(then(over(1s, [&](float t) { note("tween", t); }), "ended"));
    const Machine timer = spawn(then(100ms, "timer"));
    const Machine update = spawn(move("update"));
    const Machine condition = spawn(then(until([&] { return rung; }), "condition again"));
    const Machine event = spawn([&]() -> State {
        co_await bell;
        note("event");
        rung = true;
    });
    const Machine check = spawn(then(next_frame(), "check"));
    bell.send();
    CHECK(notes() == "0: tween 0");
    run(1, 100ms);
    CHECK(notes() == "0: check, event, condition again, update 0.1; 100: timer, tween 0.1");
}

TEST_CASE_METHOD(Scene, "a tick of no length is a tick") {
    const Machine machine =
        spawn(then(all(then(frames(2), "frames"), hear("bell"), move("dt")), ""));
    bell.send();
    run(2, 0s);
    CHECK(notes() == "0: bell, dt 0, frames, dt 0");
}

TEST_CASE_METHOD(Scene, "signals and input are delivered one at a time, in arrival order") {
    const Machine first = spawn(then(input.pressed(Key::jump), "jump"));
    const Machine second = spawn(feel("hit"));
    const Machine third = spawn(hear("bell"));
    bell.send();
    hit.send(1);
    input.press(Key::jump);
    hit.send(2);
    bell.send();
    CHECK(notes().empty());
    run(1, 10ms);
    CHECK(notes() == "0: bell, hit 1, jump, hit 2, bell");
}

TEST_CASE_METHOD(Scene, "a character moves once a tick, whichever step it changes state in") {
    const auto from = [&](auto trigger) -> State {
        co_await race(move("old"), on(std::move(trigger), move("new")));
    };
    Machine machine;
    const auto play_out = [&] { CHECK(notes() == "0: old 0.1; 100: new 0.1"); };
    SECTION("checks") {
        machine = spawn(from, frames(2));
        run(2, 100ms);
        play_out();
    }
    SECTION("events") {
        machine = spawn(from, input.pressed(Key::jump));
        run(1, 100ms);
        tap(Key::jump);
        run(1, 100ms);
        play_out();
    }
    SECTION("the update") {
        machine = spawn(from, next_update());
        run(2, 100ms);
        play_out();
    }
    SECTION("timers") {
        machine = spawn(from, 50ms);
        run(2, 100ms);
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "an update begun or thawed in the update step waits for the next tick") {
    Machine thawed;
    Machine spawned;
    const Machine first = spawn([&]() -> State {
        co_await next_update();
        thawed.resume();
        spawned = spawn(move("spawned"));
    });
    thawed = spawn(move("thawed"));
    thawed.pause();
    run(2, 100ms);
    CHECK(notes() == "100: thawed 0.1, spawned 0.1");
}

TEST_CASE_METHOD(Scene, "an update begun or thawed before the update step runs in that tick") {
    Machine thawed = spawn(move("thawed"));
    Machine spawned;
    thawed.pause();
    const Machine last = spawn([&]() -> State {
        co_await bell;
        thawed.resume();
        spawned = spawn(move("spawned"));
    });
    bell.send();
    run(1, 100ms);
    CHECK(notes() == "0: thawed 0.1, spawned 0.1");
}

TEST_CASE_METHOD(Scene, "a frame wait begun during the checks waits for the next tick") {
    Machine spawned;
    const Machine first = spawn([&]() -> State {
        co_await next_frame();
        spawned = spawn(then(next_frame(), "spawned"));
    });
    run(3, 100ms);
    CHECK(notes() == "100: spawned");
}

TEST_CASE_METHOD(Scene, "a machine's conditions are checked before each of its timers ends") {
    bool near = true;
    const Machine bomb = spawn(
        [&]() -> State { note("defused", co_await within(200ms, until([&] { return !near; }))); });
    const Machine player = spawn([&]() -> State {
        co_await 100ms;
        near = false;
    });
    run(1, 1s);
    CHECK(notes() == "200: defused 1");
}

TEST_CASE_METHOD(Scene, "a machine's conditions are checked before an event reaches it") {
    bool dead = false;
    const auto is_dead = [&] { return dead; };
    const Machine trap = spawn([&]() -> State {
        co_await hit;
        dead = true;
    });
    const Machine hearing = spawn(then(race(hear("heard"), until(is_dead)), "deaf"));
    const Machine jumping =
        spawn(then(race(then(input.pressed(Key::jump), "jumped"), until(is_dead)), "lame"));
    hit.send(1);
    bell.send();
    input.press(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "0: deaf, lame");
}

TEST_CASE_METHOD(Scene, "a wait that such a check begins gets the event") {
    bool landed = false;
    const Machine ground = spawn([&]() -> State {
        co_await hit;
        landed = true;
    });
    const Machine hero = spawn([&]() -> State {
        co_await race(hear("in the air"), until([&] { return landed; }));
        co_yield hear("on the ground");
    });
    hit.send(1);
    bell.send();
    run(1, 10ms);
    CHECK(notes() == "0: on the ground");
}

TEST_CASE_METHOD(Scene, "when a signal is delivered depends on the step that sent it") {
    const Machine listener = spawn(hear("heard"));
    const auto send_after = [&](auto wait) -> State {
        co_await std::move(wait);
        bell.send();
        note("sent");
    };
    SECTION("from the checks: in the events step") {
        const Machine sender = spawn(send_after, next_frame());
        const Machine peer = spawn(then(next_frame(), "peer"));
        const Machine update = spawn(then(next_update(), "update"));
        run(1, 100ms);
        CHECK(notes() == "0: sent, peer, heard, update");
    }
    SECTION("from an event: after those already queued") {
        const Machine sender = spawn(send_after, input.pressed(Key::jump));
        const Machine peer = spawn(feel("peer"));
        const Machine update = spawn(then(next_update(), "update"));
        input.press(Key::jump);
        hit.send(1);
        run(1, 100ms);
        CHECK(notes() == "0: sent, peer 1, heard, update");
    }
    SECTION("from the update: as it ends") {
        const Machine sender = spawn(send_after, next_update());
        const Machine peer = spawn(then(next_update(), "peer"));
        const Machine timer = spawn(then(1ms, "timer"));
        run(1, 100ms);
        CHECK(notes() == "0: sent, peer, heard; 1: timer");
    }
    SECTION("from a timer: after the timers of that instant") {
        const Machine sender = spawn(send_after, 50ms);
        const Machine peer = spawn(then(50ms, "peer"));
        const Machine later = spawn(then(51ms, "later"));
        run(1, 100ms);
        CHECK(notes() == "50: sent, peer, heard; 51: later");
    }
    SECTION("from a tween: as the tick ends") {
        const auto send_midway = [&](float progress) {
            if (progress > 0)
                bell.send();
        };
        const Machine sender = spawn(then(over(1s, send_midway), "ended"));
        const Machine peer = spawn(then(over(1s, [&](float t) { note("peer", t); }), "ended"));
        run(1, 100ms);
        CHECK(notes() == "0: peer 0; 100: peer 0.1, heard");
    }
}

TEST_CASE_METHOD(Scene, "machines run in spawn order, whatever order they began to wait in") {
    const auto everything = [&](const char* name) -> State {
        co_await all(then(next_frame(), name), then(bell.when([] { return true; }), name),
                     then(next_update(), name), then(10ms, name));
    };
    Machine removed = spawn(hear("removed"));
    Machine a = spawn(hear("a"));
    Machine b = spawn(hear("b"));
    removed = {};
    Machine c = spawn(everything, "c");
    b.go(everything, "b");
    a.go(everything, "a");
    bell.send();
    run(1, 10ms);
    CHECK(notes() == "0: a, b, c, a, b, c, a, b, c; 10: a, b, c");
}

TEST_CASE_METHOD(Scene, "spawn order holds in a crowd that comes and goes during ticks") {
    std::vector<int> order;
    std::vector<Machine> crowd(3000);
    std::vector<int> expected;
    int spawned = 0;
    const auto member = [&](int number) -> State {
        co_await race(each_frame([&order, number](float) { order.push_back(number); }), never());
    };
    const Machine churn = spawn([&]() -> State {
        for (;;) {
            co_await next_update();
            for (int added = 0; added < 1000; ++added, ++spawned)
                crowd[static_cast<std::size_t>(spawned) % crowd.size()] =
                    spawn(member, int{spawned});
        }
    });
    run(9, 10ms);
    order.clear();
    run(1, 10ms);
    for (int number = 7000; number < 9000; ++number)
        expected.push_back(number);
    CHECK(order == expected);
}

TEST_CASE_METHOD(Scene, "a fixed step ticks in whole steps, and keeps the rest for drawing") {
    const Machine machine = spawn(move("dt"));
    FixedStep step{scheduler, 50};
    step.set_jitter(0s);
    CHECK(step.advance(15ms) == 0);
    CHECK(step.alpha() == Catch::Approx(0.75));
    CHECK(step.advance(30ms, [&] { note("before"); }) == 2);
    CHECK(step.alpha() == Catch::Approx(0.25));
    CHECK(step.advance(15ms) == 1);
    CHECK(step.alpha() == 0);
    CHECK(notes() == "0: before, dt 0.02; 20: before, dt 0.02; 40: dt 0.02");
}

TEST_CASE_METHOD(Scene, "a fixed step fed its own period ticks once each time") {
    FixedStep step{scheduler, 60};
    int uneven = 0;
    for (int frame = 0; frame < 600; ++frame)
        uneven += step.advance(Seconds{1.0 / 60}) != 1 ? 1 : 0;
    CHECK(uneven == 0);
}

TEST_CASE_METHOD(Scene, "a fixed step drops what one call brings beyond its limit") {
    FixedStep usual{scheduler, 60};
    CHECK(usual.advance(10s) == 15);
    CHECK(usual.advance(0s) == 0);
    FixedStep strict{scheduler, 100, 30ms};
    CHECK(strict.advance(5ms) == 0);
    CHECK(strict.advance(1h) == 3);
    CHECK(strict.alpha() == Catch::Approx(0.5));
}

TEST_CASE_METHOD(Scene, "a fixed step refuses a rate, limit or time that makes no sense") {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    for (const double rate : {0.0, -60.0, nan, std::numeric_limits<double>::infinity()})
        CHECK(error_of([&] { return FixedStep{scheduler, rate}; }) == Mentioning{"rate"});
    CHECK(error_of([&] { return FixedStep{scheduler, 60, -1s}; }) == Mentioning{"max_catch_up"});

    FixedStep step{scheduler, 100};
    step.advance(5ms);
    CHECK(error_of([&] { step.advance(-1ms); }) == Mentioning{"negative"});
    CHECK(error_of([&] { step.advance(Seconds{nan}); }) == Mentioning{"NaN"});
    CHECK(step.advance(5ms) == 1);
}

TEST_CASE_METHOD(Scene, "a FixedStep that a state advances is refused, and keeps its time") {
    FixedStep step{scheduler, 10};
    CHECK(step.advance(50ms) == 0);
    const Machine machine = scheduler.spawn([&]() -> State {
        CHECK_THROWS_AS(step.advance(220ms), Error);
        co_return;
    });
    CHECK(step.alpha() == 0.5F);
}

TEST_CASE("a tick passes the deadlines of machines that have stopped or gone") {
    Scheduler scheduler;
    Machine stopped = scheduler.spawn(nap(1ms));
    Machine gone = scheduler.spawn(nap(1ms));
    const Machine kept = scheduler.spawn(nap(2ms));
    stopped.stop();
    gone = {};
    scheduler.tick(1ms);
    CHECK(kept.running());
    scheduler.tick(1ms);
    CHECK_FALSE(kept.running());
}

TEST_CASE("conditions are checked between two timers of one machine that end together") {
    std::size_t winner = 0;
    Scheduler scheduler;
    const Machine machine = scheduler.spawn(raise_and_race(winner));
    scheduler.tick(10ms);
    CHECK(winner == 1);
}

TEST_CASE("a chain of timers does not drift at a speed that does not divide them") {
    Duration ended_at{};
    Scheduler scheduler;
    Machine machine = scheduler.spawn(run_laps(scheduler, 3'000, ended_at));
    machine.set_speed(3);
    scheduler.tick(2s);
    CHECK(ended_at == 1s);
}

TEST_CASE_METHOD(Scene, "a looping timer keeps its overshoot") {
    int laps = 0;
    int handovers = 0;
    const Machine looping = spawn(count_laps(laps, 100ms));
    const Machine handing = spawn(hand_over(handovers));
    run(625, 16ms);
    CHECK(laps == 100);
    CHECK(handovers == 100);
}

TEST_CASE_METHOD(Scene, "a timer shorter than a frame keeps its rate") {
    const Duration dt = GENERATE(5ms, 200ms);
    int laps = 0;
    const Machine machine = spawn(count_laps(laps, 10ms));
    run(static_cast<int>(2s / dt), dt);
    CHECK(laps == 200);
}

TEST_CASE_METHOD(Scene, "a timer stands still in a pause, while the menu's runs") {
    Machine game = spawn(then(1000ms, "game"));
    run(4, 100ms);
    game.pause();
    const Machine menu = spawn(then(500ms, "menu"));
    run(50, 100ms);
    game.resume();
    run(5, 100ms);
    CHECK(notes() == "900: menu");
    run(1, 100ms);
    CHECK(notes() == "6000: game");
}

TEST_CASE_METHOD(Scene, "a timer takes twice the ticks at half speed") {
    Machine game = spawn(then(1000ms, "game"));
    game.set_speed(0.5);
    run(19, 100ms);
    CHECK(game.running());
    run(1, 100ms);
    CHECK(notes() == "2000: game");
}
