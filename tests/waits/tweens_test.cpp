// A machine that is woken in the middle of a tick first has its tweens brought up to that instant.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/sync.hpp>

namespace {

struct Sliding : Scene {
    auto slide(Duration length) {
        return over(length, [this](float progress) { note("at", x = progress); });
    }

    float x = 0;
};

} // namespace

TEST_CASE_METHOD(Sliding,
                 "a tween that loses a race has the progress of that instant, with any ticks") {
    const Duration dt = GENERATE(10ms, 100ms, 300ms, 2000ms);
    CAPTURE(dt.count());
    Mailbox<> mail{scheduler};
    const Machine sender = spawn([&]() -> State {
        co_await 500ms;
        bell.send();
        mail.send();
    });
    Machine machine;
    const auto check = [&] {
        run(static_cast<int>(2s / dt), dt);
        CHECK(x == 0.5F);
    };
    SECTION("to a timer") {
        machine = spawn(then(race(slide(1s), 500ms), "lost"));
        check();
    }
    SECTION("to a signal") {
        machine = spawn(then(race(slide(1s), bell), "lost"));
        check();
    }
    SECTION("to a mailbox") {
        machine = spawn(then(race(slide(1s), mail), "lost"));
        check();
    }
    SECTION("to a parent's on") {
        machine = spawn(then(race(then(slide(1s), ""), on(500ms, idle())), ""));
        check();
    }
    SECTION("at another speed") {
        machine = spawn(then(race(slide(300ms), 150ms), "lost"));
        machine.set_speed(0.3);
        check();
    }
}

TEST_CASE_METHOD(Sliding, "a tween is brought up to an instant once, and before the conditions") {
    const auto is_half_way = [&] { return x >= 0.5F; };
    const Machine machine = spawn(then(all(slide(1s), then(500ms, "first"), then(500ms, "second"),
                                           then(until(is_half_way), "seen")),
                                       "all"));
    run(1, 750ms);
    CHECK(notes() == "0: at 0; 500: at 0.5, seen, first, second; 750: at 0.75");
}

TEST_CASE_METHOD(Sliding, "a tween that is due gets its one call with 1, whichever branch wins") {
    Machine machine;
    const auto check = [&] {
        run(1, 2s);
        CHECK(notes() == "0: at 0; 1000: at 1, over");
    };
    SECTION("an earlier one") {
        machine = spawn(then(race(1s, slide(1s)), "over"));
        check();
    }
    SECTION("its own") {
        machine = spawn(then(race(slide(1s), 1s), "over"));
        check();
    }
    SECTION("an earlier one that freezes it") {
        machine = spawn([&]() -> State {
            Resumable child{then(slide(1s), "over")};
            co_await race(1s, child);
            co_await child;
        });
        check();
    }
}

TEST_CASE_METHOD(Sliding,
                 "a tween that stops its machine as it is brought up keeps the timer from ending") {
    Machine machine;
    machine = spawn(then(race(500ms, over(1s,
                                          [&](float progress) {
                                              if (progress > 0)
                                                  machine.stop();
                                          })),
                         "ended"));
    run(1, 1s);
    CHECK(notes().empty());
    CHECK_FALSE(machine.running());
}
