#include "support/catch.hpp"
#include "support/scene.hpp"

TEST_CASE_METHOD(Scene, "flush delivers events and checks conditions, and is no frame") {
    bool landed = false;
    const Machine listener = spawn([&]() -> State {
        co_await bell;
        landed = true;
        note("contact");
    });
    const Machine watcher = spawn(then(until([&] { return landed; }), "landed"));
    const Machine counter = spawn(then(frames(2), "two frames"));
    const Machine mover = spawn(move("update"));
    scheduler.tick(10ms);
    bell.send();
    scheduler.flush();
    scheduler.flush();
    CHECK(notes() == "0: update 0.01; 10: contact, landed");
    scheduler.tick(10ms);
    CHECK(notes() == "10: two frames, update 0.01");
}

TEST_CASE_METHOD(Scene, "a press that flush delivers can be taken in the next tick, and no later") {
    const int ticks = GENERATE(0, 1, 2);
    scheduler.tick(10ms);
    tap(Key::jump);
    scheduler.flush();
    run(ticks, 10ms);
    CHECK(input.take(Key::jump) == (ticks < 2));
}

TEST_CASE_METHOD(Scene, "flush is refused in a state, and rethrows that fault") {
    const Machine machine = spawn([&]() -> State {
        co_await bell;
        scheduler.flush();
    });
    bell.send();
    CHECK(error_of([&] { scheduler.flush(); }) ==
          Mentioning{"flush was called from inside a state", "game loop"});
}
