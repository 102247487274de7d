// The checks for references that would dangle, which are on in every build.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <string>
#include <string_view>

namespace {

State saying(Scene& scene, const std::string& line) {
    scene.note(line);
    co_return;
}

State viewing(Scene& scene, std::string_view line) {
    scene.note(line);
    co_return;
}

State fleeing(Scene& scene, int from) {
    scene.note("fled", from);
    co_return;
}

State aiming(Scene& scene, const int& angle, Duration delay) {
    co_await delay;
    scene.note("shot", angle);
}

// Through a function, so that clang does not see the mistake first.
auto scared_by(Scene& scene, int& from) {
    return on(1s, fleeing, scene, from);
}

auto scared(Scene& scene, int from) {
    return scared_by(scene, from);
}

void fire(Scene& scene, Machine& gun) {
    const int angle = 45;
    gun.go(aiming, scene, angle, 5s);
}

} // namespace

TEST_CASE_METHOD(Scene, "a successor that borrows from its predecessor is refused") {
    const int kind = GENERATE(0, 1, 2);
    catch_faults();
    const Machine machine = spawn([&]() -> State {
        const std::string line = "short";
        co_await 1s;
        if (kind == 0)
            co_yield saying(*this, line);
        if (kind == 1)
            co_yield viewing(*this, line);
        co_yield saying(*this, "a temporary");
    });
    run(1, 1s);
    CHECK(notes() == "1000: fault in lambda");
    CHECK(faults() == Mentioning{"dangle"});
}

TEST_CASE_METHOD(Scene, "a successor may be a lambda with no captures that is a local") {
    const Machine machine = spawn([&]() -> State {
        const auto next = [](Scene& scene) -> State {
            scene.note("next");
            co_return;
        };
        co_yield next(*this);
    });
    CHECK(notes() == "0: next");
}

TEST_CASE_METHOD(Scene, "spawn, go and push refuse a lambda with captures that has been called") {
    const auto open = [this]() -> State {
        note("opened");
        co_return;
    };
    Machine machine = spawn(idle());
    CHECK(error_of([&] { return spawn(open()); }) == Mentioning{"spawn(lambda, args...)"});
    CHECK(error_of([&] { machine.go(open()); }) == Mentioning{"go(lambda, args...)"});
    CHECK(error_of([&] { machine.push(open()); }) == Mentioning{"Pass the lambda uncalled"});
    machine.push(open);
    CHECK(notes() == "0: enter idle, opened");
}

TEST_CASE_METHOD(Scene, "an on that refers to a function's parameter is refused") {
    CHECK(error_of([&] { return spawn([&]() -> State { co_await scared(*this, 42); }); }) ==
          Mentioning{"copy"});
}

TEST_CASE_METHOD(Scene, "an on reads a state's local, or the game loop's, as it fires") {
    int outer = 1;
    const Machine first = spawn([&]() -> State { co_await scared_by(*this, outer); });
    const Machine second = spawn([&]() -> State {
        int local = 1;
        co_await race(scared_by(*this, local), each_frame([&](float) { local = 3; }));
    });
    outer = 2;
    run(1, 1s);
    CHECK(notes() == "1000: fled 2, fled 3");
}

TEST_CASE_METHOD(Scene, "a machine that outlives a local of the state that started it is stopped") {
    const int kind = GENERATE(range(0, 7));
    CAPTURE(kind);
    catch_faults();
    Machine gun{scheduler};
    const Machine gunner = spawn([&]() -> State {
        const int angle = 45;
        const auto shoot = [&] { gun.go(aiming, *this, angle, 5s); };
        const auto last = on_exit([&] { kind == 0 ? shoot() : void(); });
        if (kind == 1)
            shoot();
        if (kind == 2)
            gun.push(aiming(*this, angle, 5s));
        if (kind == 3)
            spawn(aiming, *this, angle, 5s).detach();
        if (kind == 4)
            co_await each_frame([&](float) { return shoot(), true; });
        co_await race(1s, each_frame([&](float) {
                          for (int more = 0; kind == 5 && more < 10; ++more)
                              spawn(aiming, *this, angle, more == 1 ? 5s : 0s).detach();
                      }));
        if (kind == 6)
            fire(*this, gun);
        co_yield idle();
    });
    run(6, 1s);
    CHECK(notes().ends_with("1000: enter idle, fault in aiming"));
    CHECK(faults() == Mentioning{"a local that has gone", "Pass it by value"});
}

TEST_CASE_METHOD(Scene, "a queued go does not start with a local that has gone by then") {
    catch_faults();
    Machine gun{scheduler};
    const std::string_view way = GENERATE("of a function", "of an exit action's state");
    CAPTURE(way);
    if (way == "of a function") {
        gun.go([&]() -> State { co_await each_frame([&](float) { fire(*this, gun); }); });
        run(1, 1s);
    } else {
        gun.go([&]() -> State {
            const int angle = 45;
            const auto last = on_exit([&] { gun.go(aiming, *this, angle, 0s); });
            co_await never();
        });
        gun.stop();
    }
    CHECK(notes().find("shot") == std::string::npos);
    CHECK(faults() == Mentioning{"a local that has gone"});
    CHECK_FALSE(gun.running());
}

TEST_CASE_METHOD(Scene, "a machine may borrow a local if it ends, or is restarted, in time") {
    Machine gun{scheduler};
    const auto lending = [&](int angle) -> State {
        const Machine own = spawn(aiming, *this, angle, 5s);
        gun.go(aiming, *this, angle, 1500ms);
        co_await (angle * 1s);
    };
    Machine gunner = spawn([&]() -> State {
        for (int lap = 0; lap < 4; ++lap)
            co_await lending(lap < 2 ? 1 : 2);
    });
    run(5, 1s);
    gunner.stop();
    gun.go(idle());
    run(5, 1s);
    CHECK(notes() == "3500: shot 2; 5000: enter idle");
}
